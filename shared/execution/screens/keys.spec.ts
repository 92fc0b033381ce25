import { expect, it } from "vitest";
import { keysIn } from "./keys.js";

it.each([
  ["Return", ["Enter"]],
  ["Page_Down", ["PageDown"]],
  ["CTRL + A", ["Control", "a"]],
  ["ctrl+shift+t", ["Control", "Shift", "T"]],
  ["ctrl++", ["Control", "+"]],
  ["+", ["+"]],
  ["A", ["A"]],
  ["alt+F4", ["Alt", "F4"]],
  ["", undefined],
  ["ctrl+", undefined],
  ["hello", undefined],
])("reads %j", (text, names) => {
  expect(keysIn(text)?.map(({ name }) => name)).toEqual(names);
});
