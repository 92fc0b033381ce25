import reference from "canonicalize";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { canonical } from "./digest.js";

describe("canonical JSON", () => {
  it("is what RFC 8785's own library writes", () => {
    const awkward = fc.constantFrom(
      "",
      "1",
      "10",
      "2",
      "-1",
      "é",
      "\ufb33",
      "😀",
      "\\ud800",
      "\u2028",
      "\x7f",
      "length",
    );
    const keyed = fc.dictionary(awkward, fc.oneof(awkward, fc.constant(undefined), fc.array(fc.constant(undefined))));
    const values = fc.oneof(
      fc.jsonValue({ stringUnit: "binary" }),
      keyed,
      fc.dictionary(fc.string(), fc.nat(), { size: "xlarge", maxKeys: 300 }),
    );
    fc.assert(
      fc.property(values, (value) => {
        const text = reference(value)!;
        expect(canonical(value)).toBe(text);
        // Parsed again, its keys are in order, except those that JavaScript takes for array indexes.
        expect(canonical(JSON.parse(text))).toBe(text);
      }),
      { seed: 8785, numRuns: 1000 },
    );
  });

  it.each([
    ["a lone high surrogate", "a\ud800"],
    ["a lone low surrogate", ["\udfff"]],
    ["one after a backslash", "\\\ud83d"],
    ["one in a key", { "\udc00": 1 }],
    ["NaN", { count: Number.NaN }],
    ["infinity", [Number.POSITIVE_INFINITY]],
  ])("refuses %s", (_, value) => {
    expect(() => canonical(value)).toThrow();
  });
});
