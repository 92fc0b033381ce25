import fc from "fast-check";
import { expect, it } from "vitest";
import { block, table } from "./layout.js";
import { visibleJson, visibleLine, visibleText } from "./visible.js";

it.each([
  ["an escape sequence", "\u001b[2J", "\\u001b[2J"],
  ["an 8-bit control", "\u009b2J", "\\u009b2J"],
  ["a carriage return", "safe\rnot", "safe\\rnot"],
  ["a direction override", "a\u202eb", "a\\u202eb"],
  ["an invisible tag letter", "\u{e0041}", "\\udb40\\udc41"],
])("shows %s", (_, text, shown) => {
  expect(visibleText(text)).toBe(shown);
  expect(visibleLine(text)).toBe(shown);
});

it("leaves ordinary text of any script alone", () => {
  const text = "Crème 日本語 می\u200cخواهم 👩\u200d💻 ❤\ufe0f";
  expect(visibleLine(text)).toBe(text);
});

it("keeps line ends only where several lines are expected", () => {
  expect(visibleText("a\r\n\tb")).toBe("a\n\tb");
  expect(visibleLine("a\r\n\tb")).toBe("a\\r\\n\\tb");
  expect(block("Body", "a\nStatus  approved\n")).toBe("Body:\n  | a\n  | Status  approved");
});

it("prints JSON that parses to the same value and holds no control", () => {
  const unit = fc.oneof(fc.nat(0xa0), fc.nat(0x10ffff)).map((point) => String.fromCodePoint(point));
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(JSON.parse(visibleJson({ text }))).toEqual({ text });
      expect(visibleJson({ text })).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    }),
  );
});

it("aligns a table by the width on screen", async () => {
  const rows = [
    { name: "日本語", n: 1 },
    { name: "a\nb", n: null },
  ];
  expect(await table(rows, { name: "name", n: "n" })).toBe("NAME    N\n日本語  1\na\\nb    -");
});
