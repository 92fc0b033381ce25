import { describe, expect, it } from "vitest";
import { fileChanges } from "../../shared/contract/skill-files.js";
import { diffRows, folded } from "./rows.js";

const lines = (count: number, word: string) => Array.from({ length: count }, (_, n) => `${word} ${n + 1}\n`).join("");

describe("diffRows", () => {
  it("numbers the lines around a change, and finds the word", () => {
    const rows = folded(diffRows(lines(9, "step"), lines(9, "step").replace("step 8", "skip 8"))!, new Set());
    expect(rows.map(({ kind }) => kind).join()).toBe("gap,same,same,same,removed,added,same");
    expect(rows[5]).toMatchObject({
      after: 8,
      parts: [
        { text: "skip", changed: true },
        { text: " 8", changed: false },
      ],
    });
  });

  it("finds no changed line where only line endings differ", () => {
    expect(diffRows("a\r\nb", "a\nb\n")).toMatchObject([{ kind: "same" }, { kind: "same" }]);
  });

  it("shows an unchanged line that has a finding, and all of a long new file", () => {
    const shown = folded(diffRows(lines(20, "step"), lines(20, "step"))!, new Set([10]));
    expect(shown.map((row) => (row.kind === "gap" ? "gap" : row.after)).join()).toBe("gap,7,8,9,10,11,12,13,gap");
    expect(diffRows("", lines(2000, "b"))).toHaveLength(2000);
  });

  it("gives up on long texts with nothing in common", () => {
    expect(diffRows(lines(2000, "a"), lines(2000, "b"))).toBeUndefined();
  });
});

it("lists how files differ", () => {
  const file = (path: string, digest: string, executable = false) => ({ path, digest, executable, size: 1 });
  const before = [file("SKILL.md", "1"), file("a", "1"), file("b", "1"), file("c", "1"), file("same", "1")];
  const after = [file("SKILL.md", "2"), file("a", "2"), file("b", "1", true), file("d", "1"), file("same", "1")];
  expect(fileChanges(before, after).map(({ path, changes }) => [path, ...changes].join(" "))).toEqual([
    "SKILL.md changed",
    "a changed",
    "b made executable",
    "d added",
    "same",
    "c removed",
  ]);
});
