import { execFile } from "node:child_process";
import { expect, it, onTestFinished, vi } from "vitest";
import type { Api } from "../support/api.js";
import { startFleet } from "../support/aws/fleet.js";
import { startServer } from "../support/server.js";

function smoke({ url, key }: Api, ...more: string[]) {
  const args = ["--import", "tsx", "scripts/smoke.ts", "--url", url, "--key", key, ...more];
  return new Promise<{ status: number; lines: string[] }>((resolve) => {
    execFile(process.execPath, args, (error, stdout) =>
      resolve({ status: Number(error?.code ?? 0), lines: stdout.trim().split("\n") }),
    );
  });
}

async function started<Host extends { close(): Promise<void> }>(starting: Promise<Host>) {
  const host = await starting;
  onTestFinished(() => host.close());
  return host;
}

function holdings(admin: Api) {
  const lists = ["agents", "tools", "skills", "skills/bindings", "keys", "settings"];
  return Promise.all(lists.map((list) => admin.get(`/v1/${list}`)));
}

it.each([
  ["the embedded host", () => startServer(), [], 7],
  ["the embedded host, with an expiry", () => startServer(), ["--expiry"], 8],
  ["the AWS ports, with an expiry", () => startFleet(), ["--expiry"], 8],
])("passes on %s, and leaves the workspace as it was", async (_, start, flags, checks) => {
  const { admin } = await started<{ admin: Api; close(): Promise<void> }>(start());
  const before = await holdings(admin);
  expect(await smoke(admin, ...flags)).toEqual({ status: 0, lines: Array(checks).fill(expect.stringMatching(/^ok /)) });
  expect(await holdings(admin)).toEqual(before);
});

it("fails where the bus delivers nothing, says where to look, and still cleans up", async () => {
  const { admin, platform } = await started(startServer());
  vi.spyOn(platform.bus, "publish").mockResolvedValue();
  const before = await holdings(admin);
  const { status, lines } = await smoke(admin, "--timeout", "3");
  expect(status).toBe(1);
  expect(lines).toContainEqual(expect.stringMatching(/^FAILED +the bus delivers.*Look at the bus's rule/));
  expect(await holdings(admin)).toEqual(before);
});

it("names the scopes that the key lacks", async () => {
  const { admin } = await started(startServer());
  const { key } = await admin.post("/v1/keys", { name: "reader", scopes: ["SKILLS:READ"] });
  const { status, lines } = await smoke(admin.as(key));
  expect([status, lines[0]]).toEqual([1, expect.stringContaining("The key lacks SKILLS:WRITE")]);
});
