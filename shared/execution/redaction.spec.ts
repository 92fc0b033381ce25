import { expect, it } from "vitest";
import { Redactor } from "./redaction.js";

const SECRET = 'sk&live<9>/Zq+= "é\\';

it.each([
  SECRET,
  encodeURIComponent(SECRET),
  new URLSearchParams({ s: SECRET }).toString().slice(2).replace("%2F", "%2f"),
  JSON.stringify(SECRET).slice(1, -1),
  'sk\\u0026live\\u003c9\\u003e\\/Zq\\u002B= \\"\\u00e9\\\\',
  "sk&amp;live&lt;9&gt;&#x2F;Zq&#43;= &quot;é\\",
  Buffer.from(SECRET).toString("base64url"),
])("removes a secret that comes back as %s", (form) => {
  const redactor = new Redactor();
  redactor.add(SECRET);
  expect(redactor.text(`Bearer ${form}.`)).toBe("Bearer [redacted].");
});

it("handles a secret of the greatest length, and leaves other text alone", () => {
  const secret = "-/+é".repeat(2048);
  const redactor = new Redactor();
  redactor.add(secret);
  expect(redactor.text(`a-b ${secret} c/d`)).toBe("a-b [redacted] c/d");
});
