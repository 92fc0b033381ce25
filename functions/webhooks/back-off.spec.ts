import { expect, it } from "vitest";
import { backOffMs } from "./back-off.js";

it("doubles from a second to ten minutes", () => {
  expect([1, 2, 3, 10, 11, 5000].map((failures) => backOffMs(failures) / 1000)).toEqual([1, 2, 4, 512, 600, 600]);
});

it("is made longer by Retry-After, within the same bounds", () => {
  expect(["30", "0", "86400", "soon", "-5"].map((asked) => backOffMs(2, asked) / 1000)).toEqual([30, 2, 600, 2, 2]);
});
