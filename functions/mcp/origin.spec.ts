import { expect, it } from "vitest";
import type { Platform } from "../../shared/platform/ports.js";
import { refuseForeignOrigin } from "./origin.js";

const platform = { config: { publicUrl: "https://skills.example/gate" } } as Platform;

it.each([undefined, "https://skills.example", "http://127.0.0.1:8787", "http://[::1]:3000"])("admits %s", (origin) => {
  expect(() => refuseForeignOrigin(platform, { origin })).not.toThrow();
});

it.each(["http://skills.example", "https://skills.example:8443", "http://rebound.example:8787"])(
  "refuses %s, even where Host names it too",
  (origin) =>
    expect(() => refuseForeignOrigin(platform, { origin, host: new URL(origin).host })).toThrow("may not use MCP"),
);
