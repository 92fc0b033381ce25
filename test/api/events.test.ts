import { beforeEach, expect, it } from "vitest";
import type { Api } from "../support/api.js";
import { checkAnswers, listAll, outcome, times } from "../support/contract.js";
import { useDeployment } from "../support/deployment.js";
import { EVENTUALLY, manifest, newTeam, type Team } from "../support/team.js";

const deployment = useDeployment();
checkAnswers();
let team: Team;
let admin: Api;

beforeEach(async () => {
  team = await newTeam(deployment.operator);
  admin = team.admin;
});

const types = async (query: string) =>
  (await admin.get(`/v1/events?limit=1000&${query}`)).data.map(({ type }: any) => type);

/** The ledger, once an event of this type is in it. */
async function ledgerWith(type: string) {
  await expect.poll(() => types(`type=${type}`), EVENTUALLY).not.toEqual([]);
  return (await admin.get("/v1/events?limit=1000")).data;
}

it("numbers events from 1 with no gap, and pages without missing or repeating one while others write", async () => {
  await team.skill("guide");
  const writing = times(4, async () => {
    const run = await team.run();
    await times(5, () => run.call("skill:guide"));
  });
  const seen: any[] = [];
  for (let after = 0; seen.filter(({ type }) => type === "agent_skill_loaded").length < 20; ) {
    const page = await admin.get(`/v1/events?after=${after}&limit=3&wait=5`);
    expect(page.head).toBeGreaterThanOrEqual(page.nextAfter);
    seen.push(...page.data);
    after = page.nextAfter;
  }
  await writing;
  expect(seen.map(({ position }) => position)).toEqual(seen.map((_, index) => index + 1));
  expect(new Set(seen.map(({ id }) => id)).size).toBe(seen.length);
  expect(await admin.get("/v1/events?limit=1000")).toEqual({ data: seen, nextAfter: seen.length, head: seen.length });
});

it("filters by type, agent, skill, run and time", async () => {
  const guide = await team.skill("guide");
  const run = await team.run();
  await run.call("skill:guide");
  await ledgerWith("agent_skill_loaded");
  deployment.advance(2 * 86_400_000);
  const billing = await admin.post("/v1/agents", { name: "billing" });
  await expect.poll(() => types(`agentId=${billing.id}`), EVENTUALLY).toEqual(["agent_created"]);

  expect(await types("type=skill_bound,workspace_created")).toEqual(["workspace_created", "skill_bound"]);
  expect(await types(`skillId=${guide.id}`)).toEqual([
    "skill_created",
    "skill_published",
    "skill_bound",
    "agent_skill_loaded",
  ]);
  expect(await types(`runId=${run.id}`)).toEqual(["run_started", "agent_skill_loaded"]);
  expect(await types(`runId=${run.id}&skillId=${guide.id}`)).toEqual(["agent_skill_loaded"]);
  expect(await types(`from=${billing.createdAt}&to=${billing.createdAt}`)).toEqual(["agent_created"]);
  expect(await types(`type=agent_created&to=${team.agent.createdAt.slice(0, 10)}`)).toHaveLength(1);
  expect(await types(`type=agent_created&to=${billing.createdAt.slice(0, 10)}`)).toHaveLength(2);
  for (const query of ["type=skill_made", "limit=1001", "after=-1", "from=yesterday"]) {
    expect(await outcome(admin.send("GET", `/v1/events?${query}`))).toBe("400 invalid_request");
  }
});

it("waits for an event that matches, and moves past those that do not", async () => {
  const empty = await admin.get("/v1/events?type=skill_created&wait=0.1");
  expect(empty.data).toEqual([]);
  const waiting = admin.get(`/v1/events?after=${empty.nextAfter}&type=skill_created&wait=25`);
  await team.tool("refund");
  await team.skill("guide");
  expect((await waiting).data).toMatchObject([{ type: "skill_created", data: { slug: "guide" } }]);
  expect(await admin.get("/v1/events?after=5000")).toMatchObject({ data: [], nextAfter: 5000 });
});

it("names who acted, and holds no key and nothing that an end user said", async () => {
  await team.tool("wipe", { approvalRequired: true });
  await admin.ok("PATCH", "/v1/agents/support", { toolIds: ["wipe"] });
  const run = await team.run({ externalId: "PRIVATE", subject: "PRIVATE", context: { name: "PRIVATE" } });
  await run.call("nothing", { said: "PRIVATE" });
  await team.approve(await run.call("wipe", { said: "PRIVATE" }, "c"));
  await run.call("wipe", { said: "PRIVATE" }, "c");
  await team.runner.post(`${run.path}/calls/c/result`, { output: "PRIVATE" });
  const ledger = await ledgerWith("call_ended");
  for (const secret of ["PRIVATE", admin.key, team.runner.key]) expect(JSON.stringify(ledger)).not.toContain(secret);
  expect(ledger.at(-1)).toMatchObject({
    workspaceId: team.workspaceId,
    stream: run.id,
    actor: { type: "key", keyId: (await team.runner.get("/v1/me")).key.id, agentId: team.agent.id },
  });
});

it("logs every kind of change in the shape that its schema describes", async () => {
  await admin.ok("PATCH", "/v1/settings", { approvalTimeoutSeconds: 3600 });
  await team.tool("refund");
  await admin.ok("PATCH", "/v1/tools/refund", { description: "Pays." });
  await admin.ok("PATCH", "/v1/agents/support", { maxTurns: 9 });
  await admin.post("/v1/flows", {
    name: "f",
    description: "d",
    target: { type: "http", url: "https://flow.invalid/" },
  });
  await admin.ok("PATCH", "/v1/flows/f", { description: "e" });
  await admin.post("/v1/flows/f/publish");
  const skill = await team.skill("refunds", { toolIds: ["refund"] }, { files: [{ path: "a", content: "" }] });
  await admin.ok("PUT", "/v1/skills/refunds", { markdown: skill.markdown });
  await admin.post("/v1/skills/bind", { agentId: "support", skillId: "refunds", version: 1 });
  const run = await team.run();
  await run.call("skill:refunds");
  deployment.advance(3_600_000);
  await team.runner.post(`${run.path}/calls/${(await run.call("skill:refunds")).callId}/cancel`);
  await team.approve(await run.call("skill:refunds"), { remember: true });
  await run.call("refund");
  await run.next();
  await run.call("refund");
  await run.call("read_skill_file", { skill: "refunds", path: "a" });
  for (const verb of ["approve", "reject"]) {
    const { output } = await run.call("propose_skill", { markdown: manifest(verb) });
    await admin.post(`/v1/skill-proposals/${output.proposalId}/${verb}`);
  }
  await team.runner.post(`${run.path}/finish`);
  const [standing] = await listAll(admin, "/v1/standing-approvals");
  await admin.ok("DELETE", `/v1/standing-approvals/${standing.id}`);
  for (const enabled of [false, true]) await admin.ok("PATCH", "/v1/skills/refunds", { enabled });
  const { key } = await team.runner.get("/v1/me");
  for (const path of ["skills/refunds?force=true", "tools/refund", "flows/f", "agents/support", `keys/${key.id}`]) {
    await admin.ok("DELETE", `/v1/${path}`);
  }

  const expected = Object.entries({
    workspace: "created",
    settings: "changed",
    key: "created revoked",
    skill: "created version_added published enabled disabled deleted bound unbound file_read",
    binding: "changed",
    agent: "created updated deleted skill_loaded skill_proposed",
    tool: "created updated deleted",
    flow: "created updated published deleted",
    standing_approval: "created deleted",
    proposal: "drafted submitted approved rejected",
    run: "started finished",
    turn: "started",
    approval: "requested decided expired cancelled",
    call: "paused refused authorized ended",
  }).flatMap(([noun, verbs]) => verbs.split(" ").map((verb) => `${noun}_${verb}`));
  await expect.poll(async () => new Set(await types("")), EVENTUALLY).toEqual(new Set(expected));
});
