import { expect, it } from "vitest";
import { addressOf } from "./address.js";

it.each([
  ["vnc", "Desk.example", undefined, "desk.example", 5900],
  ["rdp", "desk.example", undefined, "desk.example", 3389],
  ["vnc", "desk.example:5901", undefined, "desk.example", 5901],
  ["rdp", "::1", 3390, "[::1]", 3390],
  ["vnc", "/v:other +x", 1, undefined, undefined],
])("finds the %s desktop %s", (transport, host, port, hostname, chosen) => {
  const found = addressOf({ transport, host, port } as any);
  expect([found?.url.hostname, found?.port]).toEqual([hostname, chosen]);
});

it.each([
  ["app.example", undefined, "https://app.example/"],
  ["app.example", 8080, "http://app.example:8080/"],
  ["https://app.example/a?b", 9000, "https://app.example:9000/a?b"],
  ["file:///tmp", undefined, undefined],
])("finds the page of %s", (host, port, href) => {
  expect(addressOf({ transport: "browser", host, port } as any)?.url.href).toBe(href);
});
