import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { faultsIn } from "./import-rules.js";

const files: string[] = execFileSync("git", ["ls-files", "--cached", "--others", "--exclude-standard", "-z"], {
  encoding: "utf8",
})
  .split("\0")
  .filter((file) => /(?<!\.spec)\.tsx?$/.test(file) && existsSync(file));
const faults: string[] = files.flatMap((file) => faultsIn(file, readFileSync(file, "utf8")));

for (const fault of faults) console.error(fault);
console.log(`Checked the imports of ${files.length} files: ${faults.length} faults.`);
process.exitCode = faults.length > 0 ? 1 : 0;
