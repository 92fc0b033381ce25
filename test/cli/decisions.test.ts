import { afterAll, beforeAll, expect, it } from "vitest";
import type { Api } from "../support/api.js";
import { cliWith } from "../support/cli.js";
import { mark } from "../support/receiver.js";
import { startServer, type TestServer } from "../support/server.js";
import { EVENTUALLY, manifest, newTeam, type Team } from "../support/team.js";

let server: TestServer;
let team: Team;
let auditor: Api;
let cli: ReturnType<typeof cliWith>;
let proposalId: string;
let ahead = 0;

beforeAll(async () => {
  server = await startServer({ now: () => Date.now() + ahead });
  team = await newTeam(server.admin);
  const { admin } = team;
  auditor = await team.keyWith(["AUDIT:READ"]);
  cli = cliWith({ env: { SKILLGATE_URL: server.url, SKILLGATE_API_KEY: auditor.key } });
  const ann = await team.keyWith(["REVIEW:WRITE"], { name: "ann", principal: "ann" });
  const bob = await team.keyWith(["REVIEW:WRITE"], { name: "bob", principal: "bob" });
  await team.tool("refund");
  await team.skill("refunds", { toolIds: ["refund"] });
  for (const on of ["call", "publish"]) {
    await admin.post("/v1/policies", {
      name: `two-${on}`,
      on,
      when: "true",
      effect: "review",
      reviewers: { groups: [], count: 2 },
    });
  }
  const decide = (who: Api, call: any, verb: string, body = {}) =>
    who.post(`/v1/approvals/${call.approvalId}/${verb}`, body);

  const run = await team.run();
  await decide(ann, await run.call("skill:refunds"), "approve", { remember: true, reason: '=SUM(1,2);@A1 "é"\nmore' });
  await run.next();
  const call = await run.call("refund", { amount: 9000 });
  await decide(ann, call, "approve", { reason: "Checked" });
  await decide(bob, call, "approve");

  const erased = await team.run();
  await erased.call("skill:refunds");
  await erased.next();
  await decide(bob, await erased.call("refund", { card: "4111" }), "deny", { reason: "-1" });
  await admin.post("/v1/erasures", { runId: erased.id });
  await mark(admin);
  await ann.ok("DELETE", `/v1/standing-approvals/${(await auditor.get("/v1/standing-approvals")).data[0].id}`);

  ({ proposalId } = await admin.post("/v1/skills", { markdown: manifest("tone"), publish: true }));
  for (const who of [bob, ann]) await who.post(`/v1/skill-proposals/${proposalId}/approve`);
  await mark(admin);
});
afterAll(() => server.close());

it("lets an auditor read approvals and proposals, and says that they cannot decide", async () => {
  const { approvalId } = await (await team.run()).call("skill:refunds");
  const { viewer } = await auditor.get(`/v1/approvals/${approvalId}`);
  expect(viewer).toMatchObject({ canApprove: false, canDeny: false, isNeeded: false, code: "missing_scope" });
  expect((await auditor.send("POST", `/v1/approvals/${approvalId}/approve`, {})).status).toBe(403);
  expect((await auditor.get("/v1/skill-proposals")).data).toMatchObject([{ id: proposalId }]);
});

it("gives one row for each decision, with every voter, also of a deleted agent", async () => {
  await team.admin.ok("DELETE", `/v1/agents/${team.agent.id}?force=true`);
  const by = (...names: string[]) => names.map((principal) => ({ actor: { principal } }));
  const { data } = await cli.json("audit", "approvals");
  expect(data).toMatchObject([
    { kind: "load", decision: "approved", by: by("ann"), agent: "support", skill: "refunds", note: "remembered" },
    { kind: "execution", by: by("ann", "bob"), tools: ["refund"], arguments: { amount: 9000 }, policies: ["two-call"] },
    { kind: "execution", decision: "denied", by: by("bob"), note: "arguments erased" },
    { kind: "standing", decision: "withdrawn", skill: "refunds", version: 1 },
    { kind: "proposal", decision: "approved", by: by("bob", "ann"), agent: null, policies: ["two-publish"] },
  ]);
  expect(data[2]).not.toHaveProperty("arguments");
  const span = await cli.json("audit", "approvals", "--agent", "support", "--from", data[3].at, "--to", data[4].at);
  expect(span.data).toEqual([data[3]]);
  expect(await cli.text("audit", "approvals")).toMatch(/denied +execution +bob/);
});

it.each([
  [["--agent", "suport"], 'The log has no agent "suport"'],
  [["--from", "2030-02-01", "--to", "2030-01-31"], "is after --to"],
])("refuses %j, rather than report that nothing was decided", async (flags, message) => {
  const result = await cli.run("audit", "approvals", "--csv", ...flags);
  expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(message) });
});

it("reports no decisions for a span that has none", async () => {
  const flags = ["--agent", "support", "--from", "2001-01-31T10:00:00Z", "--to", "2001-01-31"];
  expect(await cli.text("audit", "approvals", ...flags)).toBe("None.");
});

it("writes CSV in which no cell is a formula", async () => {
  const lines = (await cli.text("audit", "approvals", "--csv")).split("\n");
  expect(lines).toHaveLength(6);
  expect(lines[0]).toContain("when,decision,kind,who,agent,skill,version,tools,arguments,policies,reason,note,id,run");
  expect(lines[1]).toContain(`,"'=SUM(1,2);'@A1 ""é""\\nmore",remembered,`);
  expect(lines[2]).toMatch(/,"\{""amount"":9000\}",two-call,"ann.*: Checked",/);
  expect(lines[3]).toContain(",'-1,");
});

it("orders the rows by time, where the log has them in another order", async () => {
  const { admin, tool, skill, run, approve } = await newTeam(server.admin);
  await tool("refund");
  for (const slug of ["later", "earlier"]) {
    await skill(slug, { toolIds: ["refund"] });
    const call = await (await run()).call(`skill:${slug}`);
    ahead = slug === "later" ? 60_000 : 0;
    await approve(call);
    ahead = 0;
    await mark(admin);
  }
  const skills = () => cli.text("audit", "approvals", "--field", "skill", "--key", admin.key);
  await expect.poll(skills, EVENTUALLY).toBe("earlier\nlater");
});
