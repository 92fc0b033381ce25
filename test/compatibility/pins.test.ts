import { expect, it } from "vitest";
import { filesIn, hashOf, pinned } from "./pins.js";

it("has every file that a release wrote, byte for byte", () => {
  const paths = [...filesIn("released"), "first-release-backup.jsonl"];
  expect(
    Object.fromEntries(paths.map((path) => [path, hashOf(path)])),
    "A released file is evidence. Put it back with git, and leave its pin as it is",
  ).toEqual(pinned());
});
