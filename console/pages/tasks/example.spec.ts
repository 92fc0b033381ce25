import { expect, it } from "vitest";
import { exampleOf } from "./example.js";

it("starts a test's input from the schema's own examples, else from blanks", () => {
  const properties = {
    order: { type: "string", examples: ["A-17"] },
    rush: { type: "boolean", default: false },
    size: { enum: ["small", "large"] },
    count: { type: ["integer", "null"] },
    address: { properties: { lines: { type: "array" } } },
    anything: true,
    odd: { type: "constructor" },
  };
  expect(exampleOf({ properties })).toEqual({
    order: "A-17",
    rush: false,
    size: "small",
    count: 0,
    address: { lines: [] },
    anything: null,
    odd: null,
  });
  expect(exampleOf({})).toEqual({});
});
