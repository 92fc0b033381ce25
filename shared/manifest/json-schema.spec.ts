import { expect, it } from "vitest";
import { schemaFault } from "./json-schema.js";

const of = (a: object) => ({ type: "object", properties: { a } });

it.each([
  [{ type: "array" }, '"object"'],
  [of({ type: "text" }), "schema.properties.a.type"],
  [of({ $ref: "urn:test:elsewhere" }), "none is fetched"],
  [of({ pattern: "(" }), "regular expression"],
])("finds the fault in %j", (schema, words) => {
  expect(schemaFault(schema)).toContain(words);
});
