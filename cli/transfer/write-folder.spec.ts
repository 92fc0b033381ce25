import { linkSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { type Scratch, scratchFolder } from "../../test/support/cli.js";
import { writeFolder } from "./write-folder.js";

let folder: Scratch;
const at = (path: string): string => join(folder.path, path);
const file = (path: string, executable = false) => ({ path, executable, content: Buffer.from("new") });

beforeEach(() => {
  folder = scratchFolder();
  folder.write({ "out/mine.txt": "mine", "beside/kept.txt": "kept" });
});
afterEach(() => folder.remove());

it.each(["../beside/kept.txt", "a/../../beside/kept.txt", "..\\kept.txt", ".git/config"])("refuses %s", (path) => {
  expect(() => writeFolder(at("out"), [file("SKILL.md"), file(path)])).toThrow(/leaves its folder|not a path/);
  expect(readdirSync(at("out"))).toEqual(["mine.txt"]);
});

it.each([
  ["beside", "link/kept.txt"],
  ["beside/kept.txt", "link"],
  ["beside/absent.txt", "link"],
])("writes nothing where a link leads to %s", (target, path) => {
  symlinkSync(at(target), at("out/link"));
  expect(() => writeFolder(at("out"), [file("SKILL.md"), file(path)])).toThrow(/is a link/);
  expect(readdirSync(at("out"))).toEqual(["link", "mine.txt"]);
  expect(readdirSync(at("beside"))).toEqual(["kept.txt"]);
  expect(readFileSync(at("beside/kept.txt"), "utf8")).toBe("kept");
});

it("replaces a hard link without changing the file that it shares", () => {
  linkSync(at("beside/kept.txt"), at("out/run.sh"));
  writeFolder(at("out"), [file("run.sh", true)]);
  expect(readFileSync(at("beside/kept.txt"), "utf8")).toBe("kept");
  expect(statSync(at("out/run.sh")).mode & 0o100).toBe(0o100);
  writeFolder(at("out"), [file("run.sh")]);
  expect(statSync(at("out/run.sh")).mode & 0o111).toBe(0);
});
