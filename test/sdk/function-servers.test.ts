import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { mcpServersFor, skill, toolsFor } from "../../sdk/functions/index.js";
import { functionSkillNamed } from "../../sdk/functions/registry.js";
import { EVENTUALLY } from "../support/team.js";
import { hostOf, isRunning } from "./function-fixtures/host.js";
import "./function-fixtures/parcels.js";

const args = [join(import.meta.dirname, "function-fixtures/tracker.mjs")];

skill("issues", {
  description: "The issue tracker",
  serverName: "tracker",
  allowedTools: ["mcp__tracker__list_*", "mcp__tracker__process.facts", "mcp__tracker__delete.issue"],
  envKeys: ["TRACKER_TOKEN", "TRACKER_UNSET"],
  resolve: () =>
    process.env.TRACKER_TOKEN ? { command: process.execPath, args, env: { TRACKER_MODE: "read" } } : null,
});

beforeEach(() => {
  vi.stubEnv("TRACKER_TOKEN", "token-1");
  vi.stubEnv("PAYROLL_TOKEN", "token-2");
});
afterEach(() => vi.unstubAllEnvs());

function expectOnlyItsOwn(env) {
  expect(env).toMatchObject({ TRACKER_TOKEN: "token-1", TRACKER_MODE: "read", PATH: expect.any(String) });
  expect(env).not.toHaveProperty("PAYROLL_TOKEN");
  expect(env).not.toHaveProperty("TRACKER_UNSET");
}

it.each([undefined, "2026-07-28"])("offers a host only the allowed tools and variables (pin: %s)", async (pin) => {
  const { tracker } = mcpServersFor(["issues"]);
  expect(tracker.env).toEqual({ TRACKER_TOKEN: "token-1", TRACKER_MODE: "read" });
  expect(tracker.args.join(" ")).not.toContain("token-1");

  // Some hosts hand their whole environment to a server.
  const { client, call } = await hostOf({ ...tracker, env: { ...process.env, ...tracker.env } }, { pin });
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["list_issues", "process.facts"]);
  expect(await call("list_issues", { team: "ops" })).toEqual({ text: '["ops-1"]', isError: false });
  expect(await call("delete_issue")).toEqual({ text: 'There is no tool "delete_issue" here.', isError: true });
  const { env, pid } = JSON.parse((await call("process.facts")).text);
  expectOnlyItsOwn(env);
  await client.close();
  await expect.poll(() => isRunning(pid), EVENTUALLY).toBe(false);
});

it("gives the same as AI SDK tools, from one process that starts again if it ends", async () => {
  const tools = await toolsFor(["shipping_cost", "issues"]);
  expect(Object.keys(tools)).toEqual(["shipping_cost", "mcp__tracker__list_issues", "mcp__tracker__process_facts"]);
  await expect(tools.mcp__tracker__list_issues.execute({ team: "none" }, {})).rejects.toThrow("No such team.");
  const facts = async () => JSON.parse(await (await toolsFor(["issues"])).mcp__tracker__process_facts.execute({}, {}));
  const { env, pid } = await facts();
  expectOnlyItsOwn(env);
  expect((await facts()).pid).toBe(pid);
  process.kill(pid);
  await expect.poll(async () => (await facts()).pid, EVENTUALLY).not.toBe(pid);
});

it("is switched off quietly by null", async () => {
  vi.stubEnv("TRACKER_TOKEN", undefined);
  expect(Object.keys(mcpServersFor(["issues", "shipping_cost"]))).toEqual(["shipping_cost"]);
  expect(Object.keys({ ...toolsFor(["issues", "shipping_cost"]) })).toEqual(["shipping_cost"]);
  expect(await toolsFor(["issues"])).toEqual({});
});

it("names a forgotten await, an async resolve, a doubled server and one that does not start", async () => {
  const wrap = (id, more) => skill(id, { description: "d", allowedTools: ["*"], ...more });
  wrap("slow", { resolve: async () => null });
  wrap("twin", { serverName: "tracker", resolve: () => ({ command: "node" }) });
  wrap("absent", { resolve: () => ({ command: join(import.meta.dirname, "no-such-program") }) });
  expect(() => ({ ...toolsFor(["issues"]) })).toThrow("await toolsFor");
  expect(() => mcpServersFor(["slow"])).toThrow("cannot be async");
  expect(() => mcpServersFor(["issues", "twin"])).toThrow('Two skills have the server name "tracker"');
  await expect(Promise.resolve(toolsFor(["absent"]))).rejects.toThrow(/"absent" did not start.*ENOENT/);
  expect(functionSkillNamed("issues")).toBeUndefined();
});
