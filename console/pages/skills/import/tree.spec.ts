import { expect, it } from "vitest";
import { checkLimits, skillsIn } from "./tree.js";

const found = (...paths: string[]) =>
  skillsIn(paths.map((path) => ({ path, size: 1, read: async () => new Uint8Array() }))).map(
    ({ manifest, folder, files }) => [manifest.path, folder, files.map(({ path }) => path)],
  );

it("gives each file to the nearest skill above it", () => {
  expect(found("r/README.md", "r/a/SKILL.md", "r/a/x/y.sh", "r/a/b/skill.md", "r/a/b/z", "r/ab/note")).toEqual([
    ["r/a/SKILL.md", "a", ["x/y.sh"]],
    ["r/a/b/skill.md", "b", ["z"]],
  ]);
});

it("finds a skill at the root, and passes over clutter and the data folder", () => {
  const clutter = ["__MACOSX/a/SKILL.md", ".DS_Store", ".git/HEAD", "node_modules/a/SKILL.md", ".skillgate/admin.key"];
  expect(found("SKILL.md", ".config/a", ...clutter)).toEqual([["SKILL.md", undefined, [".config/a"]]]);
});

it("refuses a bundle by its stated size", () => {
  expect(() => checkLimits([{ size: 31 * 2 ** 20 }])).toThrow("31.0 MiB, over the limit of 30.0 MiB");
  expect(() => checkLimits([{ size: 30 * 2 ** 20 }], 2 ** 20)).not.toThrow();
});
