import { execFileSync } from "node:child_process";

const SEARCH = `
  const { readdirSync, readFileSync } = require("node:fs");
  const [folder, text] = process.argv.slice(1);
  console.log(JSON.stringify(readdirSync(folder).filter((name) => readFileSync(folder + "/" + name).includes(text))));
`;

/** In another process, since closing a file drops the locks that this one holds on it. */
export function filesHolding(folder: string, text: string): string[] {
  return JSON.parse(execFileSync(process.execPath, ["-e", SEARCH, folder, text], { encoding: "utf8" }));
}
