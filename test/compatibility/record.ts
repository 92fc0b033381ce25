// tsx test/compatibility/record.ts surface N  for release N, beside the earlier ones
// tsx test/compatibility/record.ts folder N   once for each stored format. Neither is ever recorded again.
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pin, pinned } from "./pins.js";
import { recordFolder } from "./record-folder.js";
import { surface } from "./surface.js";

const [what, number] = process.argv.slice(2);
if (!["surface", "folder"].includes(what) || !/^[\w.-]+$/.test(number ?? "")) {
  console.error("Usage: record.ts surface RELEASE, or record.ts folder FORMAT");
  process.exit(2);
}
const folder = `released/${what === "surface" ? "surface" : "format"}-${number}`;
const target = join(import.meta.dirname, folder);
if (existsSync(target) || Object.keys(pinned()).some((path) => path.startsWith(`${folder}/`))) {
  console.error(`${folder} is released, and stays as it is.`);
  process.exit(1);
}

// In a draft, so that a recording that fails leaves nothing among the released ones.
const draft = mkdtempSync(join(tmpdir(), "skillgate-recording-"));
try {
  const documents = what === "surface" ? surface() : { expected: await recordFolder(draft) };
  for (const [name, value] of Object.entries(documents)) {
    writeFileSync(join(draft, `${name}.json`), `${JSON.stringify(value, null, 1)}\n`);
  }
  cpSync(draft, target, { recursive: true });
} finally {
  rmSync(draft, { recursive: true });
}
pin(folder);
console.log(`Recorded ${folder}. Commit it with pins.json.`);
