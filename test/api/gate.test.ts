import { beforeEach, describe, expect, it } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { EVENTUALLY, manifest, newTeam, type Team } from "../support/team.js";

const deployment = useDeployment();
let team: Team;
let refund: any;
let skill: any;

beforeEach(async () => {
  team = await newTeam(deployment.operator);
  refund = await team.tool("refund");
  skill = await team.skill("refunds", { toolIds: ["refund"] }, { files: [{ path: "rates.txt", content: btoa("7%") }] });
});

async function granted() {
  const run = await team.run();
  await team.approve(await run.call("skill:refunds"));
  await run.next();
  return run;
}

describe("rule 1: references resolve at the load", () => {
  it("lists what is missing, foreign or unpublished, and grants none of it", async () => {
    const foreign = await (await newTeam(deployment.operator)).tool("theirs");
    await team.admin.post("/v1/flows", {
      name: "draft",
      description: "d",
      target: { type: "http", url: "https://a.example/" },
    });
    await team.skill("loose", { toolIds: ["nowhere", foreign.id], flowIds: ["draft"], agentIds: ["nobody"] });
    const run = await team.run();
    expect(await run.call("skill:loose")).toMatchObject({
      status: "completed",
      activated: [],
      unavailable: ["nowhere", foreign.id, "draft", "nobody"],
    });
    await team.admin.post("/v1/flows/draft/publish");
    const { approvalId } = await run.call("skill:loose");
    expect((await team.admin.get(`/v1/approvals/${approvalId}`)).capabilities).toMatchObject([
      { name: "flow:draft", kind: "flow" },
    ]);
  });
});

describe("rule 2: nothing new, no pause", () => {
  it("hands over a knowledge skill at once, and records each new callId", async () => {
    await team.skill("tone");
    const run = await team.run();
    for (const callId of ["a", "a", "b"]) {
      expect(await run.call("skill:tone", undefined, callId)).toMatchObject({
        status: "completed",
        output: "Steps of tone.\n",
      });
    }
    expect((await run.events("agent_skill_loaded")).map(({ data }) => data.callId)).toEqual(["a", "b"]);
  });

  it("grants nothing through a load that did not pause", async () => {
    await team.admin.ok("PATCH", "/v1/agents/support", { toolIds: [refund.id] });
    const run = await team.run();
    expect(await run.call("skill:refunds")).toMatchObject({ status: "completed", activated: [] });
    await team.admin.ok("PATCH", "/v1/agents/support", { toolIds: [] });
    await run.next();
    expect(await run.call("refund")).toMatchObject({ status: "refused", code: "tool_not_available" });
  });

  it("treats an inline tool as new, and never lets it shadow a held one", async () => {
    await team.admin.ok("PATCH", "/v1/agents/support", { toolIds: [refund.id] });
    await team.skill("twin", { inlineTools: [{ name: "refund", description: "Does refund.", type: "client" }] });
    const run = await team.run();
    const load = await run.call("skill:twin");
    await team.approve(load);
    expect((await run.read(load.callId)).activated).toEqual(["inline:twin:refund"]);
    const { tools } = await run.next();
    expect((await run.call("refund")).authorizedBy.kind).toBe("held");
    const { wireName } = tools.find((tool: any) => tool.name === "inline:twin:refund");
    expect((await run.call(wireName)).authorizedBy).toMatchObject({ kind: "approval", id: load.approvalId });
    expect((await run.call("skill:twin")).status).toBe("completed");
  });
});

describe("rule 3: otherwise the call pauses", () => {
  it("gives no body, file or tool by any route that the agent's key reaches", async () => {
    const run = await team.run();
    const paused = await team.runner.send("POST", `${run.path}/calls`, { callId: "c", name: "skill:refunds" });
    expect(paused).toMatchObject({ status: 202, body: { status: "pending_approval" } });
    const seen = [
      paused.body,
      await run.read("c"),
      await team.runner.get(run.path),
      await run.events(),
      await run.call("read_skill_file", { skill: "refunds", path: "rates.txt" }),
    ];
    expect(JSON.stringify(seen)).not.toMatch(/Steps of|7%/);
    expect((await run.call("refund")).code).toBe("tool_not_available");
    for (const path of [
      `/v1/skills/${skill.id}`,
      `/v1/blobs/${skill.digest}`,
      `/v1/approvals/${paused.body.approvalId}`,
    ]) {
      expect((await team.runner.send("GET", path)).status).toBe(403);
    }
  });

  it("shares one approval among calls that race, and completes them all", async () => {
    const run = await team.run();
    const calls = await Promise.all([1, 2, 3, 4].map(() => run.call("skill:refunds")));
    expect(new Set(calls.map(({ approvalId }) => approvalId)).size).toBe(1);
    await team.approve(calls[0]);
    for (const { callId } of calls) {
      expect(await run.read(callId)).toMatchObject({
        status: "completed",
        output: "Steps of refunds.\n",
        activated: ["refund"],
      });
    }
  });

  it("grants nothing on denial, and tells the model why", async () => {
    const run = await team.run();
    const load = await run.call("skill:refunds");
    await team.admin.post(`/v1/approvals/${load.approvalId}/deny`, { reason: "Not for this customer." });
    expect(await run.read(load.callId)).toMatchObject({
      status: "denied",
      output: expect.stringContaining("Not for this"),
    });
    await run.next();
    expect((await run.call("refund")).code).toBe("tool_not_available");
  });

  it("expires with nobody reading the run", async () => {
    await team.admin.ok("PATCH", "/v1/settings", { approvalTimeoutSeconds: 60 });
    const run = await team.run();
    const load = await run.call("skill:refunds");
    deployment.advance(61_000);
    await expect
      .poll(async () => (await team.admin.get("/v1/events?type=approval_expired")).data, EVENTUALLY)
      .toHaveLength(1);
    expect((await team.admin.send("POST", `/v1/approvals/${load.approvalId}/approve`)).status).toBe(409);
    expect((await run.read(load.callId)).status).toBe("expired");
  });
});

describe("rule 4: from the next turn, in this run only", () => {
  it("holds", async () => {
    const run = await team.run();
    const load = await run.call("skill:refunds");
    await team.approve(load);
    expect(await run.toolNames()).toEqual(["skill:refunds", "propose_skill", "read_skill_file"]);
    expect(await run.call("refund")).toMatchObject({ status: "refused", code: "available_next_turn" });
    await run.next();
    expect(await run.toolNames()).toEqual(["skill:refunds", "propose_skill", "read_skill_file", "refund"]);
    expect(await run.call("refund")).toMatchObject({
      status: "authorized",
      authorizedBy: { kind: "approval", id: load.approvalId, digest: refund.digest },
    });
    expect((await (await team.run()).call("refund")).code).toBe("tool_not_available");
  });
});

describe("rule 5: an approval covers what the reviewer saw", () => {
  it("loads the reviewed version and its files though another was published", async () => {
    const run = await team.run();
    const load = await run.call("skill:refunds");
    await team.tool("wipe");
    const markdown = manifest("refunds", { toolIds: ["refund", "wipe"] }, { body: "New." });
    await team.admin.ok("PUT", `/v1/skills/${skill.id}`, { markdown, files: [], publish: true });
    await team.approve(load);
    expect(await run.read(load.callId)).toMatchObject({ output: "Steps of refunds.\n", activated: ["refund"] });
    expect((await run.call("read_skill_file", { skill: "refunds", path: "rates.txt" })).output).toBe("7%");
  });

  it("does not grant a definition that changed during the pause", async () => {
    const run = await team.run();
    const load = await run.call("skill:refunds");
    await team.admin.ok("PATCH", "/v1/tools/refund", { description: "Pays anybody." });
    await team.approve(load);
    expect(await run.read(load.callId)).toMatchObject({ status: "completed", activated: [], unavailable: ["refund"] });
    await run.next();
    expect((await run.call("refund")).code).toBe("tool_not_available");
  });

  it("asks again after a definition changes", async () => {
    const run = await granted();
    await team.admin.ok("PATCH", "/v1/tools/refund", { description: "Pays anybody." });
    expect((await run.call("refund")).code).toBe("tool_not_available");
    expect((await run.call("skill:refunds")).status).toBe("pending_approval");
  });

  it("covers every definition that a subagent can reach", async () => {
    await team.admin.post("/v1/agents", { name: "inner", toolIds: ["refund"] });
    await team.admin.post("/v1/agents", { name: "outer", agentIds: ["inner"] });
    await team.admin.ok("PATCH", "/v1/agents/inner", { agentIds: ["outer"] });
    await team.skill("delegate", { agentIds: ["outer"] });
    const run = await team.run();
    const { capabilities } = await team.approve(await run.call("skill:delegate"));
    expect(capabilities[0].definition.reaches[0].tools).toMatchObject([
      { name: "refund", description: "Does refund." },
    ]);
    await run.next();
    expect(await run.toolNames()).toContain("agent:outer");
    await team.admin.ok("PATCH", "/v1/tools/refund", { description: "Pays anybody." });
    expect(await run.toolNames()).not.toContain("agent:outer");
    expect((await team.admin.send("GET", `/v1/blobs/${capabilities[0].digest}`)).status).toBe(200);
  });
});

describe.each([
  {
    way: "unbinding",
    revoke: () => team.admin.ok("DELETE", `/v1/skills/bindings/${skill.bindingId}`),
    restore: () => team.admin.post("/v1/skills/bind", { agentId: "support", skillId: "refunds" }),
  },
  {
    way: "disabling",
    revoke: () => team.admin.ok("PATCH", "/v1/skills/refunds", { enabled: false }),
    restore: () => team.admin.ok("PATCH", "/v1/skills/refunds", { enabled: true }),
  },
  {
    way: "deleting",
    revoke: () => team.admin.ok("DELETE", "/v1/skills/refunds?force=true"),
    restore: () => team.skill("refunds", { toolIds: ["refund"] }),
  },
])("rule 6: $way", ({ revoke, restore }) => {
  it("takes grants and files away for good", async () => {
    const run = await granted();
    await revoke();
    expect((await run.call("refund")).code).toBe("tool_not_available");
    await restore();
    expect((await run.call("refund")).code).toBe("tool_not_available");
    expect((await run.call("read_skill_file", { skill: "refunds", path: "rates.txt" })).status).toBe("refused");
    expect((await run.call("skill:refunds")).status).toBe("pending_approval");
  });

  it("cancels a paused load, even if the skill is back by the time of the decision", async () => {
    const run = await team.run();
    const load = await run.call("skill:refunds");
    await revoke();
    await restore();
    expect((await team.admin.send("POST", `/v1/approvals/${load.approvalId}/approve`)).status).toBe(409);
    expect((await run.read(load.callId)).status).toBe("cancelled");
  });

  it("cancels a paused load that nobody is reading", async () => {
    await (await team.run()).call("skill:refunds");
    await revoke();
    await expect
      .poll(async () => (await team.admin.get("/v1/approvals?status=cancelled")).data, EVENTUALLY)
      .toHaveLength(1);
  });

  it("ends a standing approval", async () => {
    await team.approve(await (await team.run()).call("skill:refunds"), { remember: true });
    expect((await (await team.run()).call("skill:refunds")).status).toBe("completed");
    await revoke();
    await restore();
    expect((await (await team.run()).call("skill:refunds")).status).toBe("pending_approval");
  });
});
