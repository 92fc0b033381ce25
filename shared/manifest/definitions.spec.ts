import { expect, it } from "vitest";
import { checkDefinition } from "./definitions.js";

const named = { name: "book", description: "Books" };
const check = (url: string, headers?: Record<string, string>) => () =>
  checkDefinition({ ...named, type: "http", http: { method: "GET", url, headers } });
const literal = expect.objectContaining({
  status: 422,
  code: "literal_credential",
  message: expect.not.stringContaining("sesame"),
});

it.each(["Authorization", "proxy-authorization", "X-API-Key", "apikey", "Private-Token", "Cookie"])(
  "the header %s needs a secret",
  (name) => {
    expect(check("https://x.test", { [name]: "sesame" })).toThrow(literal);
    expect(check("https://x.test", { [name]: "Bearer {{secret:KEY}}" })).not.toThrow();
  },
);

it.each(["me:sesame@x.test", "{{secret:USER}}:sesame@x.test", "x.test?a=1&api%5Fkey=sesame", "x.test/?key=sesame"])(
  "refuses the credential in %s",
  (rest) => expect(check(`https://${rest}`)).toThrow(literal),
);

it.each([
  "x.test:8443/{id}/{{context:shop}}?key={{secret:KEY}}",
  "me:{{secret:PASSWORD}}@x.test",
  "{{secret:TOKEN}}@x.test",
  "x.test/a:b@c?max_tokens=5&pageToken=2&sort_key=name",
])("accepts %s", (rest) => expect(check(`https://${rest}`, { "Idempotency-Key": "1" })).not.toThrow());

it.each([
  "{host}/a",
  "{{context:shop}}.x.test",
  "x.test{path}",
  "x.test:{port}",
  "/{host}",
  "{{secret:HOST}}",
  "{user}@x.test",
  "x.test/{{secrets:A}}",
  "[x",
])("refuses the address %s", (rest) =>
  expect(check(`https://${rest}`)).toThrow(
    expect.objectContaining({ status: 400, errors: [expect.objectContaining({ path: "http.url" })] }),
  ),
);

it("checks flows too, and size", () => {
  expect(() => checkDefinition({ ...named, target: { type: "http", url: "https://x.test?token=sesame" } })).toThrow(
    literal,
  );
  const inputSchema = { description: "a".repeat(300_000) };
  expect(() => checkDefinition({ ...named, type: "client", inputSchema })).toThrow("256 KiB");
});

it("refuses a mistyped placeholder in a header, which would be sent as text", () => {
  expect(check("https://x.test", { "x-customer": "{{ context:user }}" })).toThrow("http.headers.x-customer has a {{");
  expect(check("https://x.test", { "x-filter": '{"user":{"id":"{{context:user}}"}}' })).not.toThrow();
});
