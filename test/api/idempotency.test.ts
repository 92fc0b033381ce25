import { beforeEach, expect, it } from "vitest";
import type { Api } from "../support/api.js";
import { checkAnswers, listAll, outcome, times } from "../support/contract.js";
import { useDeployment } from "../support/deployment.js";
import { manifest, newTeam, type Team } from "../support/team.js";

const deployment = useDeployment();
checkAnswers();
let team: Team;
let admin: Api;

beforeEach(async () => {
  team = await newTeam(deployment.operator);
  admin = team.admin;
});

const keyed = (path: string, body: unknown, api = admin, key = "once") =>
  api.send("POST", path, body, { "idempotency-key": key });

it.each([
  { path: "/v1/skills", body: { markdown: manifest("guide") } },
  { path: "/v1/skills/import", body: { markdown: manifest("guide") } },
  { path: "/v1/agents", body: { name: "billing" } },
  { path: "/v1/tools", body: { name: "refund", description: "d", type: "client" } },
  { path: "/v1/runs", body: { agentId: "support" } },
])("gives twins of POST $path, at once and later, the first answer", async ({ path, body }) => {
  const answers = [...(await times(6, () => keyed(path, body))), await keyed(path, body)];
  expect(answers.map(({ status, body }) => [status, body])).toEqual(Array(7).fill([201, answers[0]!.body]));
});

it("repeats the first answer and causes nothing, though things have changed since", async () => {
  const first = await keyed("/v1/agents", { name: "billing" });
  await admin.ok("DELETE", "/v1/agents/billing");
  expect(await keyed("/v1/agents", { name: "billing" })).toMatchObject({ status: 201, body: first.body });
  expect(await outcome(admin.send("GET", "/v1/agents/billing"))).toBe("404 not_found");
});

it("takes the same JSON in another order or spacing for a repeat", async () => {
  const first = await keyed("/v1/agents", '{"name":"billing","maxTurns":3}');
  expect(await keyed("/v1/agents", '{ "maxTurns": 3, "name": "billing" }')).toMatchObject({
    status: 201,
    body: first.body,
  });
});

it("refuses the same key with another body or path, also in a race", async () => {
  const outcomes = await times(4, (n) => outcome(keyed("/v1/agents", { name: `agent-${n}` })));
  expect(outcomes.sort()).toEqual(["201", ...Array(3).fill("409 idempotency_key_reused")]);
  expect(await outcome(keyed("/v1/runs", { agentId: "support" }))).toBe("409 idempotency_key_reused");
});

it.each([
  { path: "/v1/keys", body: { name: "ci", scopes: ["SKILLS:READ"] } },
  { path: "/v1/workspaces", body: { name: "more" } },
])("shows the secret of POST $path once, and it works", async ({ path, body }) => {
  const send = () => keyed(path, body, deployment.operator, path);
  const answers = [...(await times(6, send)), await send()].map((answer) => answer.body);
  expect(new Set(answers.map(({ id }) => id)).size).toBe(1);
  const secrets = answers.flatMap(({ key }) => key ?? []);
  expect(secrets).toHaveLength(1);
  expect(await outcome(admin.as(secrets[0]).send("GET", "/v1/skills"))).toBe("200");
});

it("lets a reviewer repeat a decision", async () => {
  await team.tool("refund");
  await team.skill("refunds", { toolIds: ["refund"] });
  const { approvalId } = await (await team.run()).call("skill:refunds");
  const outcomes = await times(4, () => outcome(keyed(`/v1/approvals/${approvalId}/approve`, { remember: true })));
  expect(outcomes).toEqual(Array(4).fill("200"));
  expect(await listAll(admin, "/v1/standing-approvals")).toHaveLength(1);
});

it("never says authorized twice", async () => {
  await team.tool("refund");
  await admin.ok("PATCH", "/v1/agents/support", { toolIds: ["refund"] });
  const run = await team.run();
  const call = async () => (await keyed(`${run.path}/calls`, { callId: "c", name: "refund" })).body.status;
  expect([await call(), await call()]).toEqual(["authorized", "running"]);
});

it("keeps each API key's answers apart, forgets a refusal at once and an answer after a day", async () => {
  const start = async (api: Api) => (await keyed("/v1/runs", { agentId: "support" }, api)).body.id;
  expect(await start(admin)).not.toBe(await start(team.runner));

  expect(await outcome(keyed("/v1/agents", { name: "support" }, admin, "k"))).toBe("409 name_taken");
  expect(await outcome(keyed("/v1/agents", { name: "first" }, admin, "k"))).toBe("201");
  deployment.advance(86_400_001);
  expect(await outcome(keyed("/v1/agents", { name: "second" }, admin, "k"))).toBe("201");
});

it("starts a new run for a key that was last used more than a day ago", async () => {
  await admin.post("/v1/agents", { name: "billing" });
  await keyed("/v1/runs", { agentId: "support" });
  deployment.advance(86_400_001);
  const { status, body } = await keyed("/v1/runs", { agentId: "billing" });
  expect([status, body.agentId]).toEqual([201, (await admin.get("/v1/agents/billing")).id]);
});
