import { beforeEach, describe, expect, it } from "vitest";
import type { Api } from "../support/api.js";
import { checkAnswers, listAll, outcome } from "../support/contract.js";
import { useDeployment } from "../support/deployment.js";
import { newTeam, type Team } from "../support/team.js";

const deployment = useDeployment();
checkAnswers();
let team: Team;
let admin: Api;

beforeEach(async () => {
  team = await newTeam(deployment.operator);
  admin = team.admin;
});

const target = { type: "http", url: "https://flow.invalid/" };
const listed = async (kind: string) =>
  (await team.runner.post("/v1/runs", { agentId: "support" })).tools.filter((tool: any) => tool.kind === kind);

describe.each([
  { kind: "agents", fields: {} },
  { kind: "tools", fields: { type: "client" } },
  { kind: "flows", fields: { target } },
])("$kind", ({ kind, fields }) => {
  const create = (name: string) => admin.send("POST", `/v1/${kind}`, { name, description: "Old.", ...fields });

  it("are created, read, listed, changed and deleted", async () => {
    const { status, body } = await create("first");
    const path = `/v1/${kind}/${body.id}`;
    expect([status, body.id.split("_")[0]]).toEqual([201, kind.slice(0, -1)]);
    expect(await admin.get(path)).toEqual(body);
    expect(await listAll(admin, `/v1/${kind}`, 1)).toContainEqual(body);
    expect(await admin.ok("PATCH", path, { description: "New." })).toMatchObject({
      ...fields,
      name: "first",
      description: "New.",
    });
    expect(await outcome(admin.send("PATCH", path, { description: "Late." }, { "if-match": '"1"' }))).toBe("412 stale");
    expect(await outcome(admin.send("DELETE", path))).toBe("204");
    expect(await outcome(admin.send("GET", path))).toBe("404 not_found");
  });

  it("have legal names that are unique, and free again after a rename", async () => {
    await create("first");
    await create("second");
    expect(await outcome(create("no spaces"))).toBe("400 invalid_request");
    expect(await outcome(create("first"))).toBe("409 name_taken");
    expect(await outcome(admin.send("PATCH", `/v1/${kind}/second`, { name: "first" }))).toBe("409 name_taken");
    await admin.ok("PATCH", `/v1/${kind}/first`, { name: "third" });
    expect(await outcome(create("first"))).toBe("201");
  });
});

describe("an agent", () => {
  it("has defaults, and holds only what exists", async () => {
    expect(team.agent).toMatchObject({
      toolIds: [],
      flowIds: [],
      agentIds: [],
      maxTurns: 20,
      proposals: "on",
      skillListing: "tools",
    });
    expect(await outcome(admin.send("PATCH", "/v1/agents/support", { toolIds: ["nowhere"] }))).toBe(
      "422 unresolved_reference",
    );
  });

  it("does not hold a new tool that took a deleted one's name", async () => {
    await team.tool("refund");
    await admin.ok("PATCH", "/v1/agents/support", { toolIds: ["refund"] });
    expect(await listed("client")).toHaveLength(1);
    await admin.ok("DELETE", "/v1/tools/refund");
    await team.tool("refund");
    expect(await listed("client")).toEqual([]);
  });

  it("takes its bindings and its runs' tools with it when deleted", async () => {
    await team.tool("refund");
    await team.skill("refunds", { toolIds: ["refund"] });
    const run = await team.run();
    const load = await run.call("skill:refunds");
    await admin.ok("DELETE", "/v1/agents/support");
    expect(await listAll(admin, "/v1/skills/bindings")).toEqual([]);
    expect(await run.toolNames()).toEqual([]);
    expect((await run.read(load.callId)).status).toBe("cancelled");
  });
});

describe("a tool", () => {
  const send = (fields: object) =>
    outcome(admin.send("POST", "/v1/tools", { name: "t", description: "d", type: "client", ...fields }));

  it("is refused with a built-in's name, a broken schema or a literal credential", async () => {
    expect(await send({ name: "propose_skill" })).toBe("409 name_taken");
    expect(await send({ inputSchema: { type: "thing" } })).toBe("400 invalid_request");
    const http = { method: "GET", url: "https://api.invalid/", headers: { Authorization: "Bearer abc" } };
    expect(await send({ type: "http", http })).toBe("422 literal_credential");
    await team.tool("t");
    expect(await outcome(admin.send("PATCH", "/v1/tools/t", { type: "http", http }))).toBe("422 literal_credential");
  });

  it("gets a new digest from every change, and from nothing else", async () => {
    const digests = [(await team.tool("t")).digest];
    expect((await admin.ok("PATCH", "/v1/tools/t", { approvalRequired: false })).digest).toBe(digests[0]);
    for (const change of [
      { description: "Other." },
      { approvalRequired: true },
      { inputSchema: { type: "object" } },
      { type: "http", http: { method: "GET", url: "https://api.invalid/" } },
      { type: "mcp", mcp: { url: "https://api.invalid/", tool: "t" } },
      { name: "u" },
    ]) {
      digests.push((await admin.ok("PATCH", "/v1/tools/t", change)).digest);
    }
    expect(new Set(digests).size).toBe(7);
  });
});

describe("a flow", () => {
  beforeEach(() => admin.post("/v1/flows", { name: "payout", description: "Old.", target }).then(() => {}));

  it("is offered as it stood when last published", async () => {
    await admin.ok("PATCH", "/v1/agents/support", { flowIds: ["payout"] });
    expect(await listed("flow")).toEqual([]);
    await admin.post("/v1/flows/payout/publish");
    await admin.ok("PATCH", "/v1/flows/payout", { name: "pay", description: "New." });
    expect(await listed("flow")).toMatchObject([{ name: "flow:payout", description: "Old." }]);
    await admin.post("/v1/flows/pay/publish");
    expect(await listed("flow")).toMatchObject([{ name: "flow:pay", description: "New." }]);
  });

  it("is found by a skill under its published name while a rename is only a draft", async () => {
    await admin.post("/v1/flows/payout/publish");
    await team.skill("paying", { flowIds: ["payout"] });
    await admin.ok("PATCH", "/v1/flows/payout", { name: "pay" });
    expect(await (await team.run()).call("skill:paying")).toMatchObject({
      status: "pending_approval",
      unavailable: [],
    });
  });
});
