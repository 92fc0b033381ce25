import { expect, it, vi } from "vitest";
import * as z from "zod";
import { schemaFault } from "../manifest/json-schema.js";
import { compileSchema } from "./schema-check.js";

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

it.each([
  ["a lookahead", { pattern: "^(?!x)(\\w+\\s?)*$" }, "two words", `${"a".repeat(200)}!`],
  ["a backreference", { pattern: "^(a+)+\\1$" }, "aa", `${"a".repeat(200)}!`],
  ["uniqueItems", { uniqueItems: true }, [{}], Array.from({ length: 200_000 }, (_, id) => ({ id }))],
  [
    "references that fork",
    { type: "array", allOf: [0, 1].map(() => ({ items: { $ref: "#/properties/a" } })) },
    [[]],
    JSON.parse("[".repeat(60) + "]".repeat(60)),
  ],
])("refuses a value that %s would take for ever to check, and works afterwards", (_, schema, good, slow) => {
  const check = compileSchema(of(schema));
  expect(check({ a: slow })).toContain("takes over 1 s");
  expect(check({ a: good })).toBeUndefined();
});

it.each([
  ["email", z.email(), "ann@shop.example", "ann..b@shop.example"],
  ["uuid", z.uuid(), "123e4567-e89b-42d3-a456-426614174000", "123e4567"],
  ["duration", z.iso.duration(), "P1DT2H", "P"],
])("checks with zod's schema for %s", (_, a, good, bad) => {
  const schema = z.toJSONSchema(z.object({ a }));
  expect(schemaFault(schema)).toBeUndefined();
  expect(compileSchema(schema)({ a: good })).toBeUndefined();
  expect(compileSchema(schema)({ a: bad })).toContain("must match pattern");
});
