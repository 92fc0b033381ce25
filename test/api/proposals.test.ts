import { beforeEach, describe, expect, it } from "vitest";
import type { Api } from "../support/api.js";
import { checkAnswers, listAll, outcome, times } from "../support/contract.js";
import { useDeployment } from "../support/deployment.js";
import { type Driver, manifest, newTeam, type Team } from "../support/team.js";

const deployment = useDeployment();
checkAnswers();
let team: Team;
let admin: Api;

beforeEach(async () => {
  team = await newTeam(deployment.operator);
  admin = team.admin;
});

let run: Driver;

beforeEach(async () => {
  run = await team.run();
});

const trusted = (name: string, body = "Learned.", capabilities?: object) =>
  manifest(name, capabilities, { trustLevel: "org", body });
const propose = async (markdown: string) => (await run.call("propose_skill", { markdown })).output;
const decide = ({ proposalId }: any, verb: string, body = {}) =>
  admin.send("POST", `/v1/skill-proposals/${proposalId}/${verb}`, body);

describe("a proposal", () => {
  it("waits for review, and is then published and bound to nobody", async () => {
    const call = await run.call("propose_skill", { name: "learned", description: "When: always.", body: "Do it." });
    expect(call).toMatchObject({ status: "completed", output: { outcome: "pending_review" } });
    expect(await listAll(admin, "/v1/skills")).toEqual([]);
    expect(await listAll(admin, "/v1/skill-proposals?status=pending")).toMatchObject([
      {
        id: call.output.proposalId,
        agentId: team.agent.id,
        runId: run.id,
        slug: "learned",
        skillId: null,
        baseVersion: null,
      },
    ]);
    const { body } = await decide(call.output, "approve");
    expect(body).toMatchObject({ status: "approved", history: [{ action: "proposed" }, { action: "approved" }] });
    expect(await admin.get(`/v1/skills/${body.skillId}`)).toMatchObject({
      status: "published",
      description: "When: always.",
      trustLevel: "community",
      scopedToAgentId: null,
      source: { type: "proposal", proposalId: body.id },
    });
    expect(await listAll(admin, "/v1/skills/bindings")).toEqual([]);
  });

  it("is made once by twins of one call", async () => {
    const calls = await times(5, () => run.call("propose_skill", { markdown: manifest("learned") }, "c"));
    expect(calls).toEqual(Array(5).fill({ ...calls[0], status: "completed" }));
    expect(await listAll(admin, "/v1/skill-proposals")).toHaveLength(1);
    expect(await run.events("agent_skill_proposed")).toHaveLength(1);
  });

  it("is decided once, and not by the key that started its run", async () => {
    const own = await admin.post("/v1/runs", { agentId: "support" });
    const call = { callId: "c", name: "propose_skill", arguments: { markdown: manifest("mine") } };
    expect(await outcome(decide((await admin.post(`/v1/runs/${own.id}/calls`, call)).output, "approve"))).toBe(
      "403 self_review",
    );

    const proposal = await propose(manifest("learned"));
    const answers = await times(4, () => outcome(decide(proposal, "reject", { reason: "No." })));
    expect(answers.sort()).toEqual(["200", ...Array(3).fill("409 already_decided")]);
    expect(await outcome(decide(proposal, "approve"))).toBe("409 already_decided");
    expect((await admin.get(`/v1/skill-proposals/${proposal.proposalId}`)).history[1]).toMatchObject({
      action: "rejected",
      reason: "No.",
    });
    expect(await listAll(admin, "/v1/skills")).toEqual([]);
  });

  it("of an existing slug is a new version that keeps the files, and makes its rivals stale", async () => {
    const skill = await team.skill("guide", undefined, { files: [{ path: "a.txt", content: btoa("a") }] });
    const [first, second] = [await propose(trusted("guide", "First.")), await propose(trusted("guide", "Second."))];
    expect(await admin.get(`/v1/skill-proposals/${first.proposalId}`)).toMatchObject({
      skillId: skill.id,
      baseVersion: 1,
      baseMarkdown: skill.markdown,
      affectedAgentIds: [team.agent.id],
    });
    await decide(first, "approve");
    expect(await outcome(decide(second, "approve"))).toBe("409 proposal_stale");
    expect(await run.call("skill:guide")).toMatchObject({ output: "First.", files: ["a.txt"] });
  });

  it("fails with the cause for the model when its manifest is bad", async () => {
    const call = await run.call("propose_skill", { markdown: "---\nname: learned\n---\nText." });
    expect(call).toMatchObject({ status: "failed", output: expect.stringContaining("description") });
    expect((await run.call("propose_skill", { name: "learned" })).status).toBe("failed");
    expect(await listAll(admin, "/v1/skill-proposals")).toEqual([]);
  });

  it("cannot be made by an agent whose proposals are off", async () => {
    await admin.ok("PATCH", "/v1/agents/support", { proposals: "off" });
    expect(await run.toolNames()).toEqual([]);
    expect((await run.call("propose_skill", { markdown: manifest("learned") })).code).toBe("tool_not_available");
  });
});

describe("auto-publishing", () => {
  beforeEach(async () => {
    await admin.ok("PATCH", "/v1/settings", { autoPublish: true });
  });

  it("scopes and binds the skill to its agent alone, and leaves its capabilities behind the gate", async () => {
    await team.tool("refund");
    expect((await propose(trusted("learned", "Text.", { toolIds: ["refund"] }))).outcome).toBe("auto_published");
    expect(await admin.get("/v1/skills/learned")).toMatchObject({
      status: "published",
      scopedToAgentId: team.agent.id,
    });
    expect((await run.call("skill:learned")).status).toBe("pending_approval");
    await admin.post("/v1/agents", { name: "billing" });
    expect(await outcome(admin.send("POST", "/v1/skills/bind", { agentId: "billing", skillId: "learned" }))).toBe(
      "409 skill_scoped",
    );
  });

  it("needs the manifest to ask, and replaces only the agent's own skill", async () => {
    await team.skill("guide");
    expect((await propose(manifest("plain"))).outcome).toBe("pending_review");
    expect((await propose(trusted("guide"))).outcome).toBe("pending_review");
    await propose(trusted("learned"));
    expect((await propose(trusted("learned", "Better."))).outcome).toBe("auto_published");
    expect((await run.call("skill:learned")).output).toBe("Better.");
  });

  it("does not let the agent put back what a person deleted", async () => {
    await propose(trusted("learned"));
    await admin.ok("DELETE", "/v1/skills/learned?force=true");
    expect((await admin.get("/v1/agents/support")).proposals).toBe("review");
    expect((await propose(trusted("learned"))).outcome).toBe("pending_review");
  });

  it("stops at 100 skills, and the queue at 100 proposals", async () => {
    const outcomes: string[] = [];
    for (let n = 0; n < 204; n += 3) {
      const calls = await times(3, (k) => run.call("propose_skill", { markdown: trusted(`skill-${n + k}`) }));
      outcomes.push(...calls.map(({ code, output }) => code ?? output.outcome));
    }
    const count = (wanted: string) => outcomes.filter((one) => one === wanted).length;
    expect(["auto_published", "pending_review", "too_many_proposals"].map(count)).toEqual([100, 100, 4]);
  });
});
