import { childRunId } from "../../shared/features/runs/io/runs.js";
import type { Deployment } from "../support/deployment.js";
import { withModel } from "../support/models.js";
import { callOf } from "../support/scripted-provider.js";
import { Driver, manifest, newTeam, type Team } from "../support/team.js";

export const TASK = { name: "Triage", description: "Sorts", input_schema: { type: "object" }, system_prompt: "Sort." };

/** A real server's history with each kind of load and call in it. Each call's id says what it is. */
export function honestHistory(deployment: Deployment, team?: Team) {
  const script = ["Sorted.", "Tested.", callOf("skill__notes"), "Helped.", "Hello."];
  return withModel(deployment, script, async () => play(team ?? (await newTeam(deployment.operator))));
}

async function play(team: Team) {
  const { admin, workspaceId } = team;
  const reviewer = await team.keyWith(["REVIEW:WRITE"], { principal: "reviewer@example.com" });
  const approve = (call: any, body = {}) => reviewer.post(`/v1/approvals/${call.approvalId}/approve`, body);
  for (const name of ["search", "refund", "ship", "bill"]) await team.tool(name);
  await team.tool("wipe", { approvalRequired: true });
  await admin.post("/v1/agents", { name: "helper" });
  await admin.ok("PATCH", "/v1/agents/support", { toolIds: ["search", "wipe"] });
  await team.skill("notes", undefined, { files: [{ path: "a.txt", content: btoa("A file.") }] });
  await admin.post("/v1/skills/bind", { agentId: "helper", skillId: "notes" });
  await team.skill("refunds", {
    toolIds: ["refund"],
    inlineTools: [{ name: "own", description: "d", type: "client" }],
  });
  await team.skill("shipping", { toolIds: ["ship"] });
  await team.skill("delegating", { agentIds: ["helper"] });
  await admin.post("/v1/skills", { markdown: manifest("billing", { toolIds: ["bill"] }), publish: true });
  const task = await admin.post(`/v1/${workspaceId}/skills`, { ...TASK, slug: "triage", approval_required: true });
  await admin.post("/v1/skills/bind", { agentId: "support", skillId: task.id });
  const states = [{ name: "paying", skills: ["billing"] }, { name: "done" }];
  const graph = await admin.post(`/v1/${workspaceId}/context-graphs`, { name: "graph", states });
  const pair = { agent_id: team.agent.id, context_graph_id: graph.id };
  const service = await admin.post(`/v1/${workspaceId}/services`, { name: "desk", ...pair });
  await reviewer.post("/v1/standing-approvals", { agentId: "support", skillId: "shipping", version: 1 });

  const run = await team.run();
  await run.call("skill:notes", {}, "load-open");
  await run.call("read_skill_file", { skill: "notes", path: "a.txt" }, "read");
  await run.call("search", {}, "held");
  await approve(await run.call("skill:refunds", {}, "load-approved"), { reason: "Within policy" });
  await run.call("skill:shipping", {}, "load-standing");
  await approve(await run.call("skill:delegating", {}, "load-delegating"), { remember: true });
  await run.next();
  await run.call("refund", {}, "granted");
  await run.call("own", {}, "inline");
  await run.call("ship", {}, "standing");
  await approve(await run.call("wipe", {}, "reviewed"));
  await run.call("wipe", {}, "reviewed");
  await approve(await run.call("skill:triage", {}, "task"));
  await run.read("task", 25);
  const test = await admin.post(`/v1/${workspaceId}/skills/${task.id}/test`, { input: {} });
  await run.call("agent:helper", { task: "Help" }, "subagent");
  await run.read("subagent", 25);
  const { output } = await run.call("propose_skill", { markdown: manifest("learned") }, "propose");
  await reviewer.post(`/v1/skill-proposals/${output.proposalId}/approve`);

  const served = new Driver(team.runner, (await team.runner.post("/v1/runs", { serviceId: service.id })).id);
  await approve(await served.call("skill:billing", {}, "load-placed"));
  await served.next();
  await served.next();
  await served.call("bill", {}, "placed");
  const chat = await team.run();
  await team.runner.post(`${chat.path}/messages`, { text: "Hi", messageId: "message" });
  const childId = childRunId(run.id, "subagent");
  return { ...team, run, childId, runIds: [run.id, served.id, chat.id, test.test_id, childId] };
}
