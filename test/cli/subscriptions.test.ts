import { expect, it, onTestFinished } from "vitest";
import { cliWith } from "../support/cli.js";
import { mark, startReceiver, verified } from "../support/receiver.js";
import { startServer } from "../support/server.js";
import { EVENTUALLY, newTeam } from "../support/team.js";

async function setUp() {
  const server = await startServer({ allowedHosts: ["127.0.0.1"] });
  onTestFinished(server.close);
  const team = await newTeam(server.admin);
  return { team, cli: cliWith({ env: { SKILLGATE_URL: server.url, SKILLGATE_API_KEY: team.admin.key } }) };
}

it("makes, shows, pauses, replays, resumes and deletes a subscription", async () => {
  const receiver = await startReceiver((_, count) => (count === 1 ? 500 : 200));
  const { cli } = await setUp();
  const secret = await cli.text(
    "subscriptions",
    "create",
    receiver.url,
    "--after",
    "0",
    "--type",
    "agent_created",
    "--header",
    "X-Source: shop",
  );
  await expect.poll(() => receiver.accepted, EVENTUALLY).toHaveLength(1);
  expect(verified(secret, receiver.received[1]!).data.name).toBe("support");

  expect(receiver.received[1]!.headers["x-source"]).toBe("shop");

  const [id] = /sub_\w+/.exec(await cli.text("subscriptions"))!;
  expect(await cli.text("subscriptions", "pause", id)).toMatch(/status +paused[\s\S]+last error .+answered 500/);
  expect(await cli.json("subscriptions", "replay", id, "--after", "0")).toMatchObject({ position: 0 });
  await cli.text("subscriptions", "resume", id);
  await expect.poll(() => receiver.accepted, EVENTUALLY).toHaveLength(2);
  expect(await cli.text("subscriptions", "show", id, "--field", "status")).toBe("active");
  expect(await cli.text("subscriptions", "delete", id)).toBe(`Deleted ${id}.`);
});

it("prints usage with the skills that are never loaded", async () => {
  const { cli, team } = await setUp();
  for (const name of ["tone", "idle"]) await team.skill(name);
  await (await team.run()).call("skill:tone");
  await expect.poll(async () => (await team.admin.get("/v1/usage")).totals.loads, EVENTUALLY).toBe(1);
  expect(await cli.text("usage")).toMatch(/SKILL +LOADS.*\ntone +1 +0 +0 +0\n\nNEVER LOADED.*\nidle +1 /);
  const { data } = await cli.json("usage", "--by", "agent", "--skill", "tone");
  expect(data).toMatchObject([{ agentName: "support", loads: 1 }]);
});

it("warns of a filter that names nothing, but not of one that names something deleted", async () => {
  const { cli, team } = await setUp();
  const { id } = await team.admin.post("/v1/agents", { name: "gone" });
  await team.admin.ok("DELETE", `/v1/agents/${id}`);
  await mark(team.admin);
  const auditor = ["--key", (await team.keyWith(["AUDIT:READ"])).key];
  for (const command of [["usage"], ["events", "--type", "run_started"]]) {
    const run = (...flags: string[]) => cli.run(...command, "--json", ...flags);
    const quiet = await run("--agent", "support");
    expect(quiet).toMatchObject({ status: 0, stderr: "" });
    for (const name of ["gone", id]) expect(await run("--agent", name, ...auditor)).toEqual(quiet);
    const warned = (text: string) => ({ ...quiet, stderr: expect.stringContaining(text) });
    expect(await run("--agent", "suport", ...auditor)).toEqual(warned('No agent "suport"'));
    expect(await run("--skill", "tome")).toEqual(warned('No skill "tome"'));
  }
});

it("names the agents that a withdrawal leaves without the skill", async () => {
  const { cli, team } = await setUp();
  await team.skill("tone");
  expect(await cli.text("skills", "withdraw", "tone", "1")).toMatch(/published or pinned: support\.$/);
});

it("says that the embedded host's bus has nobody to replay to", async () => {
  const { cli, team } = await setUp();
  await mark(team.admin);
  expect(await cli.text("events", "replay", "--from", "1", "--to", "2")).toMatch(
    /Published 0 .+ position 2 .+\nWarning: /,
  );
});
