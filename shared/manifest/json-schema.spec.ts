import { expect, it, vi } from "vitest";
import { compileSchema, schemaFault } from "./json-schema.js";

const of = (a: object) => ({ type: "object", properties: { a } });

it("tells a model what to correct", () => {
  const check = compileSchema({ ...of({ enum: ["am", "pm"] }), required: ["day"], additionalProperties: false });
  expect(check({ a: "noon", extra: 1 })).toMatch(/property 'day'.*"extra".*arguments\.a .*\["am","pm"\]/);
});

it.each([
  ["draft-07", { $schema: "http://json-schema.org/draft-07/schema#", ...of({ items: [{ type: "string" }] }) }],
  ["draft-07 unannounced", of({ items: [{ type: "string" }] })],
  [
    "2020-12",
    { $schema: "https://json-schema.org/draft/2020-12/schema", ...of({ prefixItems: [{ type: "string" }] }) },
  ],
  ["a local $ref", { ...of({ $ref: "#/$defs/list" }), $defs: { list: { items: { type: "string" } } } }],
  ["unknown words", { id: "x", $async: true, "x-ui": 1, ...of({ items: { type: "string", format: "port" } }) }],
])("checks with %s, silently", (_, schema) => {
  const warn = vi.spyOn(console, "warn");
  expect(schemaFault(schema)).toBeUndefined();
  expect(compileSchema(schema)({ a: ["x"] })).toBeUndefined();
  expect(compileSchema(schema)({ a: [1] })).toContain("must be string");
  expect(warn).not.toHaveBeenCalled();
});

it("keeps apart schemas that share an $id", () => {
  const checks = ["string", "number"].map((type) => compileSchema({ $id: "urn:test:same", ...of({ type }) }));
  expect(checks.map((check) => check({ a: 1 }) === undefined)).toEqual([false, true]);
});

it.each([
  [{ type: "array" }, '"object"'],
  [of({ type: "text" }), "schema.properties.a.type"],
  [of({ $ref: "urn:test:elsewhere" }), "none is fetched"],
  [of({ pattern: "(" }), "regular expression"],
])("finds the fault in %j", (schema, words) => {
  expect(schemaFault(schema)).toContain(words);
});

it.each([
  ["^(\\w+\\s?)*$", "two words", `${"a".repeat(200)}!`],
  ["^(?!x)\\w\\-\\w$", "a-b", "x-b"],
  ["^\\p{L}+$", "é", "1"],
])("matches the pattern %s", (pattern, good, bad) => {
  const check = compileSchema({ properties: { first: { pattern: "^other$" }, a: { pattern } } });
  expect(check({ a: good })).toBeUndefined();
  expect(check({ a: bad })).toContain("must match pattern");
});

it("survives a schema that refers to itself without end", () => {
  expect(compileSchema({ allOf: [{ $ref: "#" }] })({})).toContain("without end");
});
