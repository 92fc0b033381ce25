import { beforeEach, describe, expect, it } from "vitest";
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

const bind = (fields: object = {}) =>
  admin.send("POST", "/v1/skills/bind", { agentId: team.agent.id, skillId: "guide", ...fields });
const version = (body: string, publish = true) => ({ markdown: manifest("guide", undefined, { body }), publish });

describe("binding", () => {
  it("needs a published skill, and is made once for a pair", async () => {
    await admin.post("/v1/skills", version("One.", false));
    expect(await outcome(bind())).toBe("409 skill_not_published");
    await admin.post("/v1/skills/guide/publish");
    const answers = await times(4, () => bind());
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 201]);
    expect(await listAll(admin, `/v1/skills/bindings?agentId=${team.agent.id}`)).toEqual([answers[0]!.body]);
  });

  it("follows the published version unless pinned to one that was published", async () => {
    await admin.post("/v1/skills", version("One."));
    await admin.ok("PUT", "/v1/skills/guide", version("Two.", false));
    await admin.ok("PUT", "/v1/skills/guide", version("Three."));
    const run = await team.run();
    expect(await outcome(bind({ version: 2 }))).toBe("409 skill_not_published");
    const pinned = (await bind({ version: 1 })).body;
    await admin.ok("PUT", "/v1/skills/guide", version("Four."));
    expect((await run.call("skill:guide")).output).toBe("One.");
    expect(await bind()).toMatchObject({ status: 200, body: { id: pinned.id, version: null } });
    expect((await run.call("skill:guide")).output).toBe("Four.");
  });

  it("warns when the agent has no turn in which to use the skill's tools", async () => {
    await admin.ok("PATCH", "/v1/agents/support", { maxTurns: 1 });
    await admin.post("/v1/skills", version("One."));
    expect((await bind()).body.warnings).toEqual([]);
    await admin.ok("PUT", "/v1/skills/guide", { markdown: manifest("guide", { toolIds: ["refund"] }), publish: true });
    expect((await bind()).body.warnings).toMatchObject([{ code: "needs_multi_turn" }]);
  });
});

describe("deleting a skill", () => {
  it("names its users, unbinds them when forced, and keeps its history", async () => {
    const skill = await team.skill("guide");
    expect((await admin.get("/v1/skills/guide/references")).bindings).toMatchObject([
      { id: skill.bindingId, agentName: "support" },
    ]);
    expect((await admin.send("DELETE", "/v1/skills/guide")).body).toMatchObject({
      status: 409,
      code: "skill_in_use",
      detail: expect.stringContaining("support"),
    });
    expect(await outcome(admin.send("DELETE", "/v1/skills/guide?force=true"))).toBe("204");
    expect(await outcome(admin.send("GET", `/v1/skills/${skill.id}`))).toBe("404 not_found");
    expect(await listAll(admin, "/v1/skills/bindings")).toEqual([]);
    const [file] = JSON.parse(await admin.get(`/v1/blobs/${skill.digest}`));
    expect(String(await admin.get(`/v1/blobs/${file.digest}`))).toBe(skill.markdown);
    expect((await team.skill("guide")).id).not.toBe(skill.id);
  });

  it("works with more bindings than one commit can undo", async () => {
    const skill = await admin.post("/v1/skills", version("One."));
    for (let n = 0; n < 320; n += 4) {
      await times(4, async (k) => bind({ agentId: (await admin.post("/v1/agents", { name: `agent-${n + k}` })).id }));
    }
    expect(await listAll(admin, "/v1/skills/bindings?skillId=guide")).toHaveLength(320);
    expect((await admin.send("DELETE", "/v1/skills/guide")).body.detail).toContain("and 310 more");
    expect(await outcome(admin.send("DELETE", "/v1/skills/guide?force=true"))).toBe("204");
    expect(await listAll(admin, "/v1/skills/bindings")).toEqual([]);
    const logged = async () =>
      (await admin.get(`/v1/events?skillId=${skill.id}&type=skill_unbound,skill_deleted&limit=1000`)).data;
    await expect
      .poll(async () => (await logged()).map(({ type }: any) => type), EVENTUALLY)
      .toEqual([...Array(320).fill("skill_unbound"), "skill_deleted"]);
  });

  it("never leaves a binding behind when a bind races with it", async () => {
    await admin.post("/v1/skills", version("One."));
    const outcomes = await Promise.all([outcome(bind()), outcome(admin.send("DELETE", "/v1/skills/guide"))]);
    expect(["201, 409 skill_in_use", "404 not_found, 204"]).toContain(outcomes.join(", "));
    expect(await listAll(admin, "/v1/skills/bindings")).toHaveLength(outcomes[0] === "201" ? 1 : 0);
  });
});
