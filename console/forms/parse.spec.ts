import { expect, it } from "vitest";
import { changed, headersIn, headersText, objectIn, wordsIn } from "./parse.js";

it("reads an object as it is pasted, and names the cause where it is none", () => {
  expect(objectIn('\ufeff {"a": 1}\r\n', "x")).toEqual({ a: 1 });
  expect(objectIn(" \n", "x")).toBeNull();
  expect(() => objectIn("{a: 1}", "x")).toThrow(/^x: Not valid JSON/);
  for (const text of ["[]", "null", '"a"']) expect(() => objectIn(text, "x")).toThrow("Must be a JSON object");
});

it("reads headers back as they were written", () => {
  const headers = { Authorization: "Bearer {{secret:TOKEN}}", Link: "https://a.example:8443/" };
  expect(headersIn(`\r\n ${headersText(headers)} \r\n`, "h")).toEqual(headers);
  expect(headersIn("", "h")).toBeUndefined();
  expect(() => headersIn("A: 1\na: 2", "h")).toThrow("a is given twice");
  expect(() => headersIn("A: 1\nBearer abc", "h")).toThrow("h: Header 2 is not written as Name: value.");
});

it("takes hosts on lines or with commas", () => {
  expect(wordsIn("a.example, b.example\r\nc.example;\n")).toEqual(["a.example", "b.example", "c.example"]);
});

it("finds the fields that an edit touched", () => {
  expect(changed<object>({ a: [1], b: "x", c: 1 }, { a: [1], b: undefined, c: 2 })).toEqual({ b: null, c: 2 });
});
