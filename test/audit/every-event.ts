import type { Deployment } from "../support/deployment.js";
import { startIdentityProvider } from "../support/identity-provider.js";
import { withModel } from "../support/models.js";
import { callOf } from "../support/scripted-provider.js";
import { manifest, newTeam, type Team } from "../support/team.js";
import { wholeLog } from "./exports.js";
import { honestHistory } from "./honest-history.js";

// A real server's log with every type of event in it. For a new type, add the request that records it, and if you can,
// a later one that depends on it.

const ALL_SCOPES = ["SKILLS:WRITE", "TOOLS:WRITE", "RUNS:WRITE", "REVIEW:WRITE", "ADMIN"];
const MINUTE = 60_000;

export async function logOfEveryEvent(deployment: Deployment) {
  const team = await newTeam(deployment.operator);
  return wholeLog(deployment.platform, team, await causeEveryEvent(deployment, team));
}

/** Returns the ids of its runs. Only a workspace that an older release began also gets `rules_edition_raised`. */
export async function causeEveryEvent(deployment: Deployment, team: Team) {
  await addUselessKeys(team, deployment);
  const { runIds } = await honestHistory(deployment, team);
  return withModel(deployment, [callOf("skill__refunds"), "Refunded."], async (url) => {
    runIds.push(...(await endCallsInEveryWay(team, deployment)), await propose(team));
    await changeDefinitions(team, url);
    runIds.push(await changeSkills(team));
    await administer(team, url);
    runIds.push(await reviewPublishing(team));
    const voting = await vote(team);
    // A provider for people ends the votes of keys, and reading the run records that.
    await managePeople(team, () => voting.read("waits"));
    return [...runIds, voting.id];
  });
}

/** The keys in whose name events are forged. They are found by these names. */
async function addUselessKeys({ admin }: Team, { platform, advance }: Deployment) {
  const expiresAt = new Date(platform.now() + MINUTE).toISOString();
  await admin.post("/v1/keys", { name: "reader", scopes: ["SKILLS:READ", "AUDIT:READ"] });
  await admin.post("/v1/keys", { name: "expired", scopes: ALL_SCOPES, expiresAt });
  const revoked = await admin.post("/v1/keys", { name: "revoked", scopes: ALL_SCOPES });
  await admin.ok("DELETE", `/v1/keys/${revoked.id}`);
  advance(20 * MINUTE);
  await admin.ok("DELETE", `/v1/keys/${(await admin.post("/v1/keys", { name: "spare", scopes: ["ADMIN"] })).id}`);
}

async function endCallsInEveryWay(team: Team, { advance }: Deployment) {
  const { admin, runner } = team;
  const driven = await team.run();
  await team.approve((await runner.post(`${driven.path}/messages`, { text: "Refund", messageId: "m" })).awaiting);
  await driven.read("m", 25);

  await admin.ok("PATCH", "/v1/settings", { approvalTimeoutSeconds: 60 });
  const run = await team.run();
  await run.call("nothing");
  await run.call("search", {}, "reported");
  await runner.post(`${run.path}/calls/reported/result`, { output: "Found." });
  await admin.post(`/v1/approvals/${(await run.call("wipe")).approvalId}/deny`);
  await run.call("skill:refunds", {}, "expires");
  await run.call("skill:refunds", {}, "joins");
  advance(2 * MINUTE);
  await run.call("wipe", {}, "withdrawn");
  await runner.post(`${run.path}/calls/withdrawn/cancel`);
  await run.next();
  await runner.post(`${run.path}/finish`);
  await admin.post("/v1/erasures", { runId: run.id });
  return [driven.id, run.id];
}

async function propose(team: Team) {
  const { admin } = team;
  const run = await team.run();
  const { output } = await run.call("propose_skill", { markdown: manifest("notes") });
  await admin.post(`/v1/skill-proposals/${output.proposalId}/reject`);
  await admin.ok("PATCH", "/v1/settings", { autoPublish: true });
  for (const body of ["One.", "Two."]) {
    await run.call("propose_skill", { markdown: manifest("own", undefined, { trustLevel: "org", body }) });
  }
  // A key with no TOOLS:WRITE, though this also changes the agent.
  await (await team.keyWith(["SKILLS:WRITE"])).ok("PATCH", "/v1/skills/own", { enabled: false });
  await admin.ok("PATCH", "/v1/skills/own", { enabled: true });
  await run.call("skill:own");
  return run.id;
}

/** Each is renamed before it is deleted, so that the deletion depends on the change. */
async function changeDefinitions(team: Team, url: string) {
  const { admin, agent, workspaceId } = team;
  const root = `/v1/${workspaceId}`;
  const graph = await admin.post(`${root}/context-graphs`, { name: "map", states: [{ name: "start" }] });
  await team.skill("uses-new", { toolIds: ["new"], flowIds: ["new"] });
  const kinds: [string, string, object][] = [
    ["/v1/tools", "PATCH", { description: "d", type: "client" }],
    ["/v1/flows", "PATCH", { description: "d", target: { type: "http", url } }],
    [`${root}/integrations`, "PUT", { protocol: "rest", base_url: url }],
    [`${root}/services`, "PUT", { agent_id: agent.id, context_graph_id: graph.id }],
    [`${root}/context-graphs`, "PUT", { states: [{ name: "start", skills: ["notes"] }] }],
    ["/v1/agents", "PATCH", {}],
  ];
  for (const [path, method, fields] of kinds) {
    const { id } = await admin.post(path, { name: "old", ...fields });
    if (path === "/v1/flows") await admin.post(`${path}/${id}/publish`);
    await admin.ok(method, `${path}/${id}`, { name: "new" });
    if (path === "/v1/flows") await admin.post(`${path}/${id}/publish`);
    // It lists the digests that the tool and the flow have now.
    await admin.post("/v1/standing-approvals", { agentId: "support", skillId: "uses-new", version: 1 });
    if (path === "/v1/agents") await admin.post("/v1/skills/bind", { agentId: id, skillId: "notes" });
    await (await team.keyWith(["TOOLS:WRITE"])).ok("DELETE", `${path}/${id}`);
    // The name is free again only because of the deletion.
    await admin.post(path, { name: "new", ...fields });
  }
}

async function changeSkills(team: Team) {
  const { admin, workspaceId } = team;
  await team.tool("owned", { owners: ["finance"] });
  await team.skill("tone");
  await admin.ok("PUT", "/v1/skills/tone", { markdown: manifest("tone", undefined, { body: "New." }), publish: true });
  await admin.post("/v1/skills/tone/versions/1/reports", { version: "2.1.0", runs: [] });
  await admin.post("/v1/skills/bind", { agentId: "support", skillId: "tone", version: 1 });
  const run = await team.run();
  await run.call("skill:tone");
  const standing = await admin.post("/v1/standing-approvals", { agentId: "support", skillId: "tone", version: 2 });
  await admin.ok("DELETE", `/v1/standing-approvals/${standing.id}`);
  await admin.post(`/v1/${workspaceId}/context-graphs`, { name: "tones", states: [{ name: "a", skills: ["tone"] }] });
  // A key with no TOOLS:WRITE, though this also changes the graph.
  await (await team.keyWith(["SKILLS:WRITE"])).ok("DELETE", "/v1/skills/tone?force=true");
  await team.skill("tone");
  return run.id;
}

async function administer({ admin, agent }: Team, url: string) {
  await admin.ok("PUT", "/v1/secrets/TOKEN", { value: "value", allowedHosts: ["127.0.0.1"] });
  await admin.ok("DELETE", "/v1/secrets/TOKEN");
  await admin.ok("DELETE", `/v1/shares/${(await admin.post("/v1/shares", { agentId: agent.id })).id}`);
  const path = `/v1/subscriptions/${(await admin.post("/v1/subscriptions", { url, types: ["run_erased"] })).id}`;
  for (const verb of ["pause", "resume", "pause"]) await admin.post(`${path}/${verb}`);
  await admin.post(`${path}/replay`, { after: 1 });
  await admin.ok("DELETE", path);
  for (let count = 0; count < 3; count++) await admin.post("/v1/audit/rotate-key");
}

async function reviewPublishing(team: Team) {
  const { admin } = team;
  const [author, colleague] = [
    await team.keyWith(["SKILLS:WRITE"]),
    await team.keyWith(["SKILLS:WRITE", "REVIEW:WRITE"]),
  ];
  const [first, second] = [await team.keyWith(["REVIEW:WRITE"]), await team.keyWith(["REVIEW:WRITE"])];
  const save = (body: string) =>
    author.post("/v1/skills/import", {
      markdown: manifest("vetted", undefined, { body }),
      update: true,
      publish: true,
    });
  const { id } = await admin.post("/v1/policies", {
    name: "vet",
    on: "publish",
    effect: "review",
    reviewers: { count: 2 },
  });
  await save("One.");
  await admin.post("/v1/skills/bind", { agentId: "support", skillId: "vetted" });
  const { proposalId } = await save("Two.");
  await colleague.post("/v1/skills/vetted/publish");
  for (const voter of [first, second]) await voter.post(`/v1/skill-proposals/${proposalId}/approve`);
  const run = await team.run();
  await run.call("skill:vetted");
  await first.post(`/v1/skill-proposals/${(await save("Three.")).proposalId}/reject`);
  await save("Four.");
  for (const version of [4, 2]) await author.post(`/v1/skills/vetted/versions/${version}/withdraw`);
  await admin.ok("DELETE", `/v1/policies/${id}`);
  return run.id;
}

async function vote(team: Team) {
  const { admin } = team;
  await admin.ok("PATCH", "/v1/settings", { approvalTimeoutSeconds: 3600 });
  const rule = { on: "call", when: 'tool.name == "search"' };
  const reviewers = (count: number) => ({ reviewers: { groups: ["finance"], count } });
  const { id } = await admin.post("/v1/policies", { name: "search", ...rule, effect: "review", ...reviewers(1) });
  const newVoter = () => team.keyWith(["REVIEW:WRITE"], { groups: ["finance"] });
  const [first, second] = [await newVoter(), await newVoter()];
  const run = await team.run();
  const path = `/v1/approvals/${(await run.call("search", {}, "voted")).approvalId}/approve`;
  await admin.ok("PATCH", `/v1/policies/${id}`, reviewers(2));
  for (const voter of [first, second]) await voter.post(path);
  await run.call("search", {}, "voted");
  await first.post(`/v1/approvals/${(await run.call("search", {}, "waits")).approvalId}/approve`);
  await admin.ok("DELETE", `/v1/policies/${id}`);
  await admin.post("/v1/policies", { name: "search", on: "call", when: 'tool.name == "wipe"', effect: "deny" });
  await run.call("wipe");
  return run;
}

async function managePeople({ admin }: Team, whileConnected: () => Promise<unknown>) {
  const idp = await startIdentityProvider();
  try {
    const access = [{ group: "staff", claims: { email: "leaver@example.com" }, scopes: ["SKILLS:READ"] }];
    const { id } = await idp.connect(admin, { name: "old", access });
    await admin.ok("PATCH", `/v1/identity-providers/${id}`, { name: "corp" });
    await whileConnected();
    const { id: personId } = await idp.person(admin, "leaver", ["staff"]);
    for (const verb of ["suspend", "resume", "suspend"]) await admin.post(`/v1/people/${personId}/${verb}`, {});
    await admin.post("/v1/erasures", { personId });
    await admin.ok("DELETE", `/v1/identity-providers/${id}`);
  } finally {
    await idp.close();
  }
}
