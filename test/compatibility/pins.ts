import { hash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";

const PINS = join(import.meta.dirname, "pins.json");

/** The SHA-256 that each released file had when it was recorded, by its path from this folder. */
export const pinned = (): Record<string, string> => JSON.parse(readFileSync(PINS, "utf8"));

export const hashOf = (path: string) => hash("sha256", readFileSync(join(import.meta.dirname, path)));

export function filesIn(folder: string) {
  return readdirSync(join(import.meta.dirname, folder), { recursive: true, encoding: "utf8" })
    .map((name) => `${folder}/${name.replaceAll(sep, "/")}`)
    .filter((path) => statSync(join(import.meta.dirname, path)).isFile())
    .sort();
}

export function pin(folder: string) {
  const added = Object.fromEntries(filesIn(folder).map((path) => [path, hashOf(path)]));
  writeFileSync(PINS, `${JSON.stringify({ ...pinned(), ...added }, null, 2)}\n`);
}
