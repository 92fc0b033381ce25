import type { Skillgate } from "../../sdk/client.js";
import type { CreateAgent } from "../../shared/contract/capabilities.js";
import type { Warning } from "../../shared/contract/common.js";
import type { FlowDefinition, ToolDefinition } from "../../shared/contract/definitions.js";
import { explain } from "../output/failure.js";
import type { Step } from "./steps.js";

/** Makes the changes, and gives the server's warnings about bindings. */
export async function executeSteps(client: Skillgate, steps: Step[]): Promise<Warning[]> {
  await requireScopes(client, steps);
  const requests = withAgentsFirst(steps);
  const warnings = new Map<string, Warning>();
  for (const [done, step] of requests.entries()) {
    try {
      for (const warning of await make(client, step))
        warnings.set(`${warning.code} ${"agent" in step && step.agent}`, warning);
    } catch (cause) {
      const progress =
        done === 0 ? "Nothing before it was changed." : `The ${done} before it went through; apply again to go on.`;
      throw new Error(`The step "${step.action} ${step.kind} ${step.name}" failed: ${explain(cause)} ${progress}`, {
        cause,
      });
    }
  }
  return [...warnings.values()];
}

async function requireScopes(client: Skillgate, steps: Step[]): Promise<void> {
  const { scopes } = (await client.me()).key;
  for (const { action, kind, name } of steps) {
    const scope = kind === "skill" || kind === "binding" ? "SKILLS:WRITE" : "TOOLS:WRITE";
    if (!scopes.includes(scope))
      throw new Error(`Nothing was applied: to ${action} ${kind} ${name}, the key needs ${scope}.`);
  }
}

/** Agents may hold each other, so every new one exists before any is given its subagents. */
function withAgentsFirst(steps: Step[]): Step[] {
  const requests: Step[] = [];
  const waiting: Step[] = [];
  for (const step of steps) {
    if (step.kind !== "agent" || step.action === "delete") requests.push(...waiting.splice(0), step);
    else if (step.action === "update") waiting.push(step);
    else {
      const { agentIds = [], ...body } = step.body;
      requests.push({ ...step, body });
      if (agentIds.length > 0) waiting.push({ ...step, action: "update", body: { agentIds } });
    }
  }
  return [...requests, ...waiting];
}

async function make(client: Skillgate, step: Step): Promise<Warning[]> {
  const { name } = step;
  const isNew = step.action === "create";
  if (step.action === "delete") {
    await client[`${step.kind}s`].delete(step.id);
  } else if (step.kind === "tool") {
    await (isNew ? client.tools.create(step.body as ToolDefinition) : client.tools.update(name, step.body));
  } else if (step.kind === "flow") {
    if (isNew) await client.flows.create(step.body as FlowDefinition);
    if (step.action === "update") await client.flows.update(name, step.body);
    await client.flows.publish(name);
  } else if (step.kind === "agent") {
    await (isNew ? client.agents.create(step.body as CreateAgent) : client.agents.update(name, step.body));
  } else if (step.kind === "skill") {
    if (step.action === "publish") await client.skills.publish(name, { version: step.version });
    else await client.skills.import({ ...step.bundle, publish: true, update: !isNew });
  } else {
    return (await client.bindings.create({ agentId: step.agent, skillId: step.skill, version: step.version })).warnings;
  }
  return [];
}
