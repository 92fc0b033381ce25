import { expect, it } from "vitest";
import { hostOf, isListed, isPublicAddress } from "./hosts.js";

// Only the rule is asked: nothing here makes a connection.
it.each([
  "127.0.0.1",
  "0.0.0.0",
  "10.1.2.3",
  "172.16.0.1",
  "192.168.1.1",
  "169.254.0.1",
  "100.64.0.1",
  "224.0.0.1",
  "::1",
  "::",
  "fe80::1",
  "fd00::1",
  "::ffff:10.0.0.1",
  "::a00:1",
  "64:ff9b::a00:1",
  "2002:a00:1::",
])("%s is not public", (address) => {
  expect(isPublicAddress(address)).toBe(false);
});

it.each(["11.0.0.1", "172.32.0.1", "2a00::1"])("%s is public", (address) => {
  expect(isPublicAddress(address)).toBe(true);
});

it.each([
  ["API.Shop.example:8443", "api.shop.example"],
  ["https://shop.example/", "shop.example"],
  ["shop.example.", "shop.example"],
  ["::1", "[::1]"],
  ["2130706433", "127.0.0.1"],
  ["*.shop.example", undefined],
  ["shop.example/orders", undefined],
  ["a@shop.example", undefined],
  ["", undefined],
])("reads the host %j as %s", (text, host) => {
  expect(hostOf(text)).toBe(host);
});

it("matches a whole host, never a part of one", () => {
  expect(
    ["shop.example", "api.shop.example", "shop.example.net"].map((host) => isListed(["shop.example"], host)),
  ).toEqual([true, false, false]);
});
