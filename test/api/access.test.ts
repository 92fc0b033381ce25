import { expect, it } from "vitest";
import { wholeLog } from "../audit/exports.js";
import { TASK } from "../audit/honest-history.js";
import { useDeployment } from "../support/deployment.js";
import { manifest, newTeam, type Team } from "../support/team.js";

const deployment = useDeployment();
const access = ({ admin, agent }: Team, at?: number | string) =>
  admin.get(`/v1/agents/${agent.id}/access${at === undefined ? "" : `?at=${encodeURIComponent(at)}`}`);

it("answers for each past position and time what it answered then", async () => {
  const team = await newTeam(deployment.operator);
  const { admin } = team;
  const run = await team.run();
  const steps = [
    () => team.tool("refund"),
    () => team.skill("refunds", { toolIds: ["refund", "missing"] }),
    () => run.call("skill:refunds"),
    () => admin.post("/v1/standing-approvals", { agentId: "support", skillId: "refunds", version: 1 }),
    () => run.next(true),
    () => run.next(true),
    () => admin.ok("PATCH", "/v1/agents/support", { toolIds: ["refund"], name: "renamed" }),
    () => admin.ok("PATCH", "/v1/tools/refund", { description: "Another" }),
    () => admin.ok("PUT", "/v1/skills/refunds", { markdown: manifest("refunds"), publish: true }),
    () => admin.ok("PATCH", "/v1/skills/refunds", { enabled: false }),
    () => admin.ok("PATCH", "/v1/skills/refunds", { enabled: true }),
    () => admin.ok("DELETE", `/v1/agents/${team.agent.id}`),
  ];
  const seen = [];
  for (const step of steps) {
    await step();
    const { at, ...then } = await access(team);
    seen.push({ at, then, position: (await wholeLog(deployment.platform, team, [run.id])).length });
    deployment.advance(1000);
  }
  for (const { at, then, position } of seen) {
    expect(await access(team, position)).toEqual({ ...then, at: expect.any(String) });
    expect(await access(team, at)).toEqual({ ...then, at });
  }
  expect(seen[3]!.then).toMatchObject({
    skills: [
      { slug: "refunds", version: 1, capabilities: [{ name: "refund", kind: "client" }], unavailable: ["missing"] },
    ],
    held: [],
    standingApprovals: [{ slug: "refunds", version: 1 }],
  });
  expect(seen[8]!.then).toMatchObject({ skills: [{ version: 2, capabilities: [] }], held: [{ name: "refund" }] });
  expect(seen[9]!.then).toMatchObject({ skills: [], standingApprovals: [] });
  expect(seen[11]!.then).toMatchObject({ name: null, skills: [], held: [] });
  expect((await admin.get(`/v1/agents/support/access?at=${seen[3]!.position}`)).agentId).toBe(team.agent.id);
});

it("includes the position, also within a commit", async () => {
  const team = await newTeam(deployment.operator);
  await team.admin.ok("PATCH", "/v1/settings", { autoPublish: true });
  await (await team.run()).call("propose_skill", { markdown: manifest("learned", undefined, { trustLevel: "org" }) });
  const { position } = (await wholeLog(deployment.platform, team)).find(({ type }) => type === "skill_bound");
  expect((await access(team, position - 1)).skills).toEqual([]);
  expect((await access(team, position)).skills).toMatchObject([{ slug: "learned" }]);
  for (const at of [0, 1, "2001-01-01"]) expect(await access(team, at)).toMatchObject({ name: null, skills: [] });
});

it("leaves out a standing approval that had expired by then", async () => {
  const team = await newTeam(deployment.operator);
  await team.skill("notes");
  const expiresAt = new Date(deployment.platform.now() + 600_000).toISOString();
  const { createdAt } = await team.admin.post("/v1/standing-approvals", {
    agentId: "support",
    skillId: "notes",
    version: 1,
    expiresAt,
  });
  deployment.advance(600_000);
  const elsewhere = new Date(Date.parse(createdAt) + 3_600_000).toISOString().replace("Z", "+01:00");
  expect((await access(team, elsewhere)).standingApprovals).toHaveLength(1);
  expect((await access(team)).standingApprovals).toEqual([]);
});

it("lists task skills, and what each state of a service offers", async () => {
  const team = await newTeam(deployment.operator);
  const root = `/v1/${team.workspaceId}`;
  await team.admin.post(`${root}/skills`, { ...TASK, slug: "triage" });
  const graph = await team.admin.post(`${root}/context-graphs`, {
    name: "g",
    states: [{ name: "one", skills: ["triage"] }],
  });
  await team.admin.post(`${root}/services`, { name: "desk", agent_id: team.agent.id, context_graph_id: graph.id });
  const skills = [{ slug: "triage", kind: "task", capabilities: [{ kind: "task" }] }];
  expect(await access(team)).toMatchObject({
    skills: [],
    services: [{ name: "desk", states: [{ name: "one", skills }] }],
  });
});

it("refuses what names no point, and another workspace's agent", async () => {
  const [team, other] = [await newTeam(deployment.operator), await newTeam(deployment.operator)];
  for (const at of ["yesterday", "-1", "1.5", "99999", "2030-02-30", "2030-01-01T00:00:00"]) {
    expect((await team.admin.send("GET", `/v1/agents/support/access?at=${at}`)).status, at).toBe(400);
  }
  await other.admin.get("/v1/events?wait=25");
  expect((await other.admin.send("GET", `/v1/agents/${team.agent.id}/access?at=1`)).status).toBe(404);
});
