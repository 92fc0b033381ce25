import type { Api } from "./api.js";
import { startIdentityProvider } from "./identity-provider.js";
import { taskSkill } from "./models.js";
import { runWithShells, shellSkill } from "./shell.js";
import { manifest, newTeam } from "./team.js";

export interface Operation {
  id: string;
  method: string;
  path: string;
  keyed: boolean;
  scopes: string[];
  /** The JSON Schema of its body. */
  body?: any;
  query: { name: string; schema: any; required: boolean }[];
}

export function operationsOf(document: any): Operation[] {
  return Object.entries<any>(document.paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).map(([method, { operationId, security, requestBody, parameters = [] }]) => ({
      id: operationId,
      method: method.toUpperCase(),
      path,
      keyed: security.length > 0,
      scopes: security.flatMap(({ apiKey }: any) => apiKey),
      body: requestBody?.content["application/json"]?.schema,
      query: parameters.filter((parameter: any) => parameter.in === "query"),
    })),
  );
}

/** A workspace with one of everything. Its subscription goes to `receiver`, and the guard refuses its every other URL. */
export async function furnish(operator: Api, receiver: string) {
  const team = await newTeam(operator);
  const { admin, agent, workspaceId } = team;
  const base = `/v1/${workspaceId}`;
  const url = "http://localhost:9/";
  const tool = await team.tool("refund");
  const skill = await team.skill("refunds", { toolIds: ["refund"] });
  const plain = await team.skill("tone");
  const task = await admin.post(`${base}/skills`, taskSkill("sum"));
  const graph = await admin.post(`${base}/context-graphs`, {
    name: "graph",
    states: [{ name: "start", skills: ["sum"] }],
  });
  const run = await team.run({ subject: "customer" });
  const message = await team.runner.post(`${run.path}/messages?wait=0`, { text: "Hello" });
  const share = await admin.post("/v1/shares", { agentId: agent.id });
  await admin.ok("PUT", "/v1/secrets/TOKEN", { value: "value", allowedHosts: ["127.0.0.1"] });
  const subscription = await admin.post("/v1/subscriptions", { url: receiver, types: ["flow_deleted"], after: 0 });
  await admin.post(`/v1/subscriptions/${subscription.id}/pause`);
  const idp = await startIdentityProvider();
  const provider = await idp.connect(admin, { access: [{ group: "staff", scopes: ["SKILLS:READ"] }] });
  const person = await idp.person(admin, "member", ["staff"]).finally(idp.close);
  await admin.ok("PATCH", "/v1/identity-providers/corp", { issuer: "https://localhost:9" });

  /** By the segment of the path that comes before the parameter. */
  const ids: Record<string, string> = {
    v1: workspaceId,
    workspaces: workspaceId,
    agents: agent.id,
    tools: tool.id,
    flows: (await admin.post("/v1/flows", { name: "ship", description: "Ships", target: { type: "http", url } })).id,
    skills: skill.id,
    task: task.id,
    tests: (await admin.post(`${base}/skills/sum/test?wait=0`, { input: { text: "t" } })).test_id,
    bindings: skill.bindingId,
    versions: "1",
    files: "SKILL.md",
    blobs: skill.digest,
    runs: run.id,
    calls: "load",
    messages: message.callId,
    approvals: (await run.call("skill:refunds", {}, "load")).approvalId,
    "skill-proposals": (await run.call("propose_skill", { markdown: manifest("idea") })).output.proposalId,
    "standing-approvals": (
      await admin.post("/v1/standing-approvals", { agentId: agent.id, skillId: plain.id, version: 1 })
    ).id,
    integrations: (await admin.post(`${base}/integrations`, { name: "shop", protocol: "rest", base_url: url })).id,
    "context-graphs": graph.id,
    services: (await admin.post(`${base}/services`, { name: "desk", agent_id: agent.id, context_graph_id: graph.id }))
      .id,
    secrets: "TOKEN",
    "identity-providers": provider.id,
    people: person.id,
    policies: (await admin.post("/v1/policies", { name: "never", on: "call", when: "false", effect: "deny" })).id,
    shares: share.id,
    installable: "tone",
    installs: (await admin.ok("PUT", "/v1/installs/inst_of_the_furnished_team", { agentId: agent.id, skills: [] })).id,
    shared: new URL(share.url).pathname.split("/")[3]!,
    subscriptions: subscription.id,
    keys: (await admin.post("/v1/keys", { name: "spare", scopes: ["SKILLS:READ"] })).id,
  };

  const { digest } = await shellSkill(team, "scripted");
  const withShell = await runWithShells(team, "scripted");
  await withShell.call("shell:scripted", { command: "ls" }, "ls");
  /** By operation id, where it needs other things than those above. */
  const ownIds: Record<string, typeof ids> = { getCallFile: { runs: withShell.id, calls: "ls", files: digest } };

  const naming = {
    startRun: { agentId: agent.id },
    bindSkill: { agentId: agent.id, skillId: skill.id },
    createStandingApproval: { agentId: agent.id, skillId: skill.id, version: 1 },
    erase: { runId: run.id },
    reportInstall: { agentId: agent.id, skills: [] },
    createShare: { agentId: agent.id },
    createKey: { name: "key", scopes: ["RUNS:WRITE"], agentId: agent.id },
  };
  /** Bodies that pass validation, by operation id. Elsewhere `{}` does. */
  const bodies: Record<string, object> = {
    addReport: { version: "2.1.0", runs: [] },
    ...naming,
    makeCall: { callId: "another", name: "skill:tone" },
    reportResult: { output: 1 },
    startTurn: { turn: 2 },
    sendMessage: { text: "Hello" },
    switchSkill: { enabled: false },
    addVersion: { markdown: manifest("refunds") },
    createTaskSkill: taskSkill("more"),
    testTaskSkill: { input: { text: "t" } },
    createIntegration: { name: "more", protocol: "rest", base_url: url },
    createContextGraph: { name: "more", states: [{ name: "start" }] },
    createService: { name: "more", agent_id: agent.id, context_graph_id: graph.id },
    replaySubscription: { after: 0 },
  };
  return { team, ids, ownIds, bodies, namesOurs: Object.keys(naming) };
}

export type Furnished = Awaited<ReturnType<typeof furnish>>;

export function pathFor({ id: operationId, path }: Operation, { ids, ownIds }: Furnished) {
  return path.replace(/(?<=([^/]+)\/)\{\w+\}/g, (_, before: string) => {
    const id =
      ownIds[operationId]?.[before] ?? ids[before === "skills" && path.includes("{workspace_id}") ? "task" : before];
    if (id === undefined && !path.includes("/shared/")) throw new Error(`Add an id for ${path} to furnish().`);
    return id ?? "tone";
  });
}
