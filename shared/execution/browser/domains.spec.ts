import { expect, it } from "vitest";
import { domainsOf, isAllowed, isDomain } from "./domains.js";

it.each([
  ["shop.example", "https://shop.example/a", true],
  ["shop.example", "http://SHOP.example.:8080/", true],
  [" https://Shop.Example/ ", "http://shop.example/", true],
  ["bücher.example", "https://xn--bcher-kva.example/", true],
  ["shop.example", "https://www.shop.example/", false],
  ["shop.example", "https://shop.example@other.example/", false],
  ["*.shop.example", "https://a.b.shop.example/", true],
  ["*.shop.example", "https://shop.example/", true],
  ["*.shop.example", "https://myshop.example/", false],
  ["*.shop.example", "https://shop.example.other.example/", false],
  ["shop.example:443", "https://shop.example/", true],
  ["shop.example:80", "https://shop.example/", false],
  ["::1", "http://[::1]:3000/", true],
  ["[::1]:3000", "http://[::1]:3001/", false],
  ["*", "https://shop.example/", false],
])("%s allows %s: %s", (entry, url, allowed) => {
  expect(isAllowed([entry], new URL(url))).toBe(allowed);
});

it("takes the start URL's host only when there are no entries", () => {
  const start = new URL("http://shop.example:8080/a");
  expect([domainsOf([], start), domainsOf(["a.example"], start)]).toEqual([["shop.example:8080"], ["a.example"]]);
});

it("knows what cannot be an entry", () => {
  expect(["*", "a.*.example", "shop.example/orders", "a b", "a.example:99999"].filter(isDomain)).toEqual([]);
});
