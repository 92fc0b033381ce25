import { expect, it } from "vitest";
import { decodeText } from "./text.js";

it("keeps a byte order mark", () => {
  expect(decodeText(Buffer.from("\ufeffé"), "SKILL.md")).toBe("\ufeffé");
});

it.each(["latin1", "utf16le"] as const)("refuses %s", (encoding) => {
  expect(() => decodeText(Buffer.from("\ufeffé", encoding), "SKILL.md")).toThrow("SKILL.md is not UTF-8");
});
