import { beforeEach, describe, expect, it } from "vitest";
import type { Api } from "../support/api.js";
import { checkAnswers, listAll, outcome, times } from "../support/contract.js";
import { useDeployment } from "../support/deployment.js";
import { Driver, EVENTUALLY, newTeam, type Team } from "../support/team.js";

const deployment = useDeployment();
checkAnswers();
let team: Team;
let admin: Api;

beforeEach(async () => {
  team = await newTeam(deployment.operator);
  admin = team.admin;
});

let refund: any;
let skill: any;
let run: Driver;

beforeEach(async () => {
  refund = await team.tool("refund");
  skill = await team.skill("refunds", { toolIds: ["refund"] });
  run = await team.run({ context: { order: 7 } });
});

const decide = (call: any, verb: string, api = admin, body = {}) =>
  api.send("POST", `/v1/approvals/${call.approvalId}/${verb}`, body);
const approvalOf = (call: any) => admin.get(`/v1/approvals/${call.approvalId}`);
const freshLoad = async () => (await (await team.run()).call("skill:refunds")).status;

it("lists large values whole, and leaves them out only of a brief list", async () => {
  const large = { text: "x".repeat(140_000) };
  await team.tool("send", { approvalRequired: true, inputSchema: { description: large.text } });
  await admin.ok("PATCH", "/v1/agents/support", { toolIds: ["send"] });
  await (await team.run({ context: large })).call("send", large);
  await expect.poll(() => listAll(admin, "/v1/approvals"), EVENTUALLY).toHaveLength(1);

  const [whole] = await listAll(admin, "/v1/approvals");
  expect([whole.arguments, whole.context, whole.omitted]).toEqual([large, large, undefined]);
  expect(whole.capabilities[0].definition.inputSchema.description).toBe(large.text);
  const [brief] = await listAll(admin, "/v1/approvals?brief=true");
  expect([brief.arguments, brief.omitted]).toEqual([undefined, ["arguments", "context", "definitions"]]);
});

describe("a load approval", () => {
  it("shows the version, only the new capabilities in full, and who decided", async () => {
    await team.tool("lookup");
    await admin.ok("PATCH", "/v1/agents/support", { toolIds: ["lookup"] });
    const both = await team.skill("both", { toolIds: ["lookup", "refund"] });
    const load = await run.call("skill:both");
    expect(await approvalOf(load)).toMatchObject({
      kind: "load",
      status: "pending",
      runId: run.id,
      agentId: team.agent.id,
      skillId: both.id,
      skillVersion: 1,
      digest: both.digest,
      markdown: both.markdown,
      context: { order: 7 },
      capabilities: [
        { name: "refund", kind: "client", digest: refund.digest, definition: { description: "Does refund." } },
      ],
      decidedBy: null,
      reviewUrl: expect.stringContaining(load.approvalId),
    });
    const reviewer = await team.keyWith(["REVIEW:WRITE"], { principal: "user-12" });
    expect((await decide(load, "approve", reviewer, { reason: "Fine." })).body).toMatchObject({
      status: "approved",
      reason: "Fine.",
      decidedBy: { type: "key", principal: "user-12" },
      decidedAt: expect.any(String),
    });
  });

  it("takes the first of racing decisions, and the call follows that one", async () => {
    const load = await run.call("skill:refunds");
    const answers = await times(8, (n) => decide(load, n % 2 ? "approve" : "deny"));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(409)]);
    const { status } = answers.find(({ status }) => status === 200)!.body;
    expect((await run.read(load.callId)).status).toBe(status === "approved" ? "completed" : "denied");
    expect(await run.events("approval_decided")).toHaveLength(1);
  });

  it("is not for the key that started the run to decide, unless that is allowed", async () => {
    const own = await admin.post("/v1/runs", { agentId: "support" });
    const load = await admin.post(`/v1/runs/${own.id}/calls`, { callId: "c", name: "skill:refunds" });
    for (const verb of ["approve", "deny"]) expect(await outcome(decide(load, verb))).toBe("403 self_review");
    await admin.ok("PATCH", "/v1/settings", { allowSelfReview: true });
    expect(await outcome(decide(load, "approve"))).toBe("200");
  });

  it("is cancelled once the last call that shares it is withdrawn", async () => {
    const calls = [await run.call("skill:refunds"), await run.call("skill:refunds")];
    const after: string[] = [];
    for (const call of calls) {
      await team.runner.post(`${run.path}/calls/${call.callId}/cancel`);
      after.push((await approvalOf(call)).status);
    }
    expect(after).toEqual(["pending", "cancelled"]);
    expect(await outcome(decide(calls[0], "approve"))).toBe("409 already_decided");
  });

  it("is listed by status, newest first", async () => {
    const denied = await run.call("skill:refunds");
    await decide(denied, "deny");
    deployment.advance(1000);
    const pending = await run.call("skill:refunds");
    const ids = async (query: string) => (await listAll(admin, `/v1/approvals?${query}`, 1)).map(({ id }) => id);
    await expect.poll(() => ids(""), EVENTUALLY).toEqual([pending.approvalId, denied.approvalId]);
    await expect.poll(() => ids("status=pending"), EVENTUALLY).toEqual([pending.approvalId]);
    await expect.poll(() => ids("status=denied"), EVENTUALLY).toEqual([denied.approvalId]);
  });
});

describe("an execution approval", () => {
  beforeEach(async () => {
    await team.tool("wipe", { approvalRequired: true });
    await admin.ok("PATCH", "/v1/agents/support", { toolIds: ["wipe"] });
  });

  it("covers one call, which one repeat of the POST claims", async () => {
    const wipe = (callId: string) => run.call("wipe", { disk: 1 }, callId);
    const [call, twin] = [await wipe("a"), await wipe("b")];
    expect(twin.approvalId).not.toBe(call.approvalId);
    expect(await approvalOf(call)).toMatchObject({ kind: "execution", arguments: { disk: 1 } });
    expect((await wipe("a")).status).toBe("pending_approval");
    expect(await outcome(decide(call, "approve", admin, { remember: true }))).toBe("422 cannot_remember");
    await team.approve(call);
    expect((await run.read("a", 25)).status).toBe("approved");
    expect((await times(5, () => wipe("a"))).map(({ status }) => status).sort()).toEqual([
      "authorized",
      ...Array(4).fill("running"),
    ]);
    expect((await wipe("b")).status).toBe("pending_approval");
    await decide(twin, "deny");
    expect((await wipe("b")).status).toBe("denied");
  });

  it("does not cover a definition that changed before the claim", async () => {
    const call = await run.call("wipe");
    await team.approve(call);
    await admin.ok("PATCH", "/v1/tools/wipe", { description: "Wipes everything." });
    expect((await run.call("wipe", undefined, call.callId)).status).toBe("cancelled");
  });

  it("is still needed for a tool that a load granted", async () => {
    await admin.ok("PATCH", "/v1/tools/refund", { approvalRequired: true });
    await team.approve(await run.call("skill:refunds"), { remember: true });
    await run.next();
    expect((await approvalOf(await run.call("refund"))).kind).toBe("execution");
  });
});

describe("a standing approval", () => {
  const stand = (fields: object = {}) =>
    admin.post("/v1/standing-approvals", { agentId: "support", skillId: skill.id, version: 1, ...fields });

  it("is foreseen: what remember leaves out, and how many waiting loads it approves too", async () => {
    await team.tool("lookup");
    await team.skill("both", { toolIds: ["lookup", "refund"] });
    const afterRefunds = async () => {
      const chat = await team.run();
      await team.approve(await chat.call("skill:refunds"));
      return chat.call("skill:both");
    };
    const [load, alike, wider] = [await afterRefunds(), await afterRefunds(), await run.call("skill:both")];
    const preview = (call: any) => admin.get(`/v1/approvals/${call.approvalId}/remember-preview`);
    await expect.poll(() => preview(wider), EVENTUALLY).toMatchObject({ notCovered: [], alsoApproves: 2 });
    expect(await preview(load)).toMatchObject({
      covered: [{ name: "lookup" }],
      notCovered: [{ name: "refund" }],
      offeredVersion: 1,
      alsoApproves: 1,
    });

    expect(await team.approve(load, { remember: true })).toMatchObject({ remembered: true });
    expect(await approvalOf(alike)).toMatchObject({ status: "approved", standingApprovalId: expect.any(String) });
    expect((await approvalOf(wider)).status).toBe("pending");
    expect((await (await team.run()).call("skill:both")).status).toBe("pending_approval");
  });

  it("comes from remember, and still grants only from the next turn", async () => {
    const load = await (await team.run()).call("skill:refunds");
    await team.approve(load, { remember: true });
    const [standing] = await listAll(admin, "/v1/standing-approvals");
    expect(await admin.get(`/v1/standing-approvals/${standing.id}`)).toMatchObject({
      approvalId: load.approvalId,
      version: 1,
    });
    expect(await run.call("skill:refunds")).toMatchObject({ status: "completed", activated: ["refund"] });
    expect((await run.call("refund")).code).toBe("available_next_turn");
    await run.next();
    expect((await run.call("refund")).authorizedBy).toEqual({
      kind: "standing",
      id: standing.id,
      digest: refund.digest,
    });
    await admin.ok("DELETE", `/v1/standing-approvals/${standing.id}`);
    expect((await run.call("refund")).code).toBe("tool_not_available");
    expect(await freshLoad()).toBe("pending_approval");
  });

  it("can be given ahead of a release, for one agent, version and set of definitions", async () => {
    await admin.ok("PUT", "/v1/skills/refunds", { markdown: skill.markdown });
    await stand({ version: 2 });
    expect(await freshLoad()).toBe("pending_approval");
    await admin.post("/v1/skills/refunds/publish");
    expect(await freshLoad()).toBe("completed");

    await admin.post("/v1/agents", { name: "billing" });
    await admin.post("/v1/skills/bind", { agentId: "billing", skillId: "refunds" });
    const theirs = await admin.post("/v1/runs", { agentId: "billing" });
    expect((await admin.post(`/v1/runs/${theirs.id}/calls`, { callId: "c", name: "skill:refunds" })).status).toBe(
      "pending_approval",
    );

    await admin.ok("PATCH", "/v1/tools/refund", { description: "Pays anybody." });
    expect(await freshLoad()).toBe("pending_approval");
  });

  it("settles matching approvals in runs that nobody is reading", async () => {
    await run.call("skill:refunds");
    await (await team.run()).call("skill:refunds");
    await stand();
    await expect
      .poll(async () => (await admin.get("/v1/events?type=agent_skill_loaded")).data, EVENTUALLY)
      .toHaveLength(2);
  });

  it("holds in the runs of the key that made it too, and the log names that key", async () => {
    const own = new Driver(admin, (await admin.post("/v1/runs", { agentId: "support" })).id);
    const paused = await own.call("skill:refunds");
    const standing = await stand();
    expect((await own.read(paused.callId)).status).toBe("completed");
    expect(await own.events("approval_decided")).toMatchObject([
      { data: { standingApprovalId: standing.id, decidedBy: standing.createdBy } },
    ]);
  });

  it("takes its grants with it when it expires", async () => {
    await stand({ expiresAt: new Date(deployment.platform.now() + 3_600_000).toISOString() });
    await run.call("skill:refunds");
    await run.next();
    expect(await run.toolNames()).toContain("refund");
    deployment.advance(3_600_000);
    expect(await run.toolNames()).not.toContain("refund");
    expect(await freshLoad()).toBe("pending_approval");
    expect(await listAll(admin, "/v1/standing-approvals")).toEqual([]);
  });
});
