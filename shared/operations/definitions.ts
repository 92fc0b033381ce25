import { LRUCache } from "lru-cache";
import type { AgentProfile } from "../catalog/agents.js";
import type { Capability } from "../catalog/events.js";
import { type Reached, type ReachedAgent, reachOf, type SubagentDefinition } from "../catalog/reach.js";
import type { JsonObject } from "../contract/common.js";
import type { DefinedCapability } from "../contract/review.js";
import type { RunTool, ToolKind } from "../contract/runs.js";
import type { TaskFields } from "../contract/task-skills.js";
import { inAuthorsOrder } from "../execution/model/schema-order.js";
import { compileSchema, type SchemaCheck } from "../execution/schema-check.js";
import { LIMITS } from "../limits.js";
import { cut } from "../problem.js";
import { BUILTINS, NO_ARGUMENTS, SUBAGENT_ARGUMENTS } from "../runs/builtins.js";
import { wireNameOf } from "../runs/names.js";
import type { Target } from "../runs/targets.js";
import { holdsLongInteger } from "../storable.js";
import type { Workspace } from "../store/workspace.js";

type Described = Pick<RunTool, "kind" | "description" | "inputSchema">;

/** A tool as the model is told of it. */
export async function describeTarget(workspace: Workspace, target: Target): Promise<RunTool> {
  return { name: target.name, wireName: wireNameOf(target.name), ...(await described(workspace, target)) };
}

async function described(workspace: Workspace, target: Target): Promise<Described> {
  if (target.is === "builtin") return { kind: "builtin", ...BUILTINS[target.name] };
  if (target.is === "skill") {
    const description = cut(target.offer.version.description, LIMITS.descriptionForModels);
    return { kind: "skill", description, inputSchema: NO_ARGUMENTS };
  }
  const { kind, id, digest, name } = target.callable.capability;
  if (kind === "agent") {
    const agent = workspace.catalog.agents.byId.get(id as string);
    const profile = agent && (await workspace.json<AgentProfile>(agent.digest));
    const description = profile?.description ?? `Hand a task to ${name}, and get its answer.`;
    return { kind, description, inputSchema: SUBAGENT_ARGUMENTS };
  }
  if (kind === "task") {
    const { description, input_schema } = await workspace.json<TaskFields>(digest);
    return {
      kind,
      description: cut(description, LIMITS.descriptionForModels),
      inputSchema: { type: "object", ...inAuthorsOrder(input_schema) },
    };
  }
  const { description, inputSchema } = await workspace.json<{ description: string; inputSchema?: JsonObject }>(digest);
  return {
    kind: kind as ToolKind,
    description,
    inputSchema: { type: "object", ...inAuthorsOrder(inputSchema ?? NO_ARGUMENTS) },
  };
}

/** By digest, which saves a call both reading its schema and writing it out as the key of the compiler's cache. */
const checks = new LRUCache<string, SchemaCheck>({ max: 500 });

/** What is wrong with the arguments of a capability's call, as a sentence for the model. */
export async function argumentFault(
  workspace: Workspace,
  target: Target & { is: "capability" },
  input: JsonObject,
): Promise<string | undefined> {
  if (holdsLongInteger(input))
    return "A whole number in them is too long to be passed on exactly. Send it as a string.";
  const { digest } = target.callable.capability;
  const check = checks.get(digest) ?? compileSchema((await described(workspace, target)).inputSchema);
  checks.set(digest, check);
  return check(input);
}

/** A capability as a reviewer is shown it: every definition that its digest covers, in full. */
export async function defineCapability(
  workspace: Workspace,
  { id, name, kind, digest, uses }: Capability,
): Promise<DefinedCapability> {
  const inline = id === null;
  const named = { name, kind, digest, inline, hasSavedNamesake: inline && workspace.catalog.tools.idByName.has(name) };
  if (uses) {
    const used = uses.map(async (use) => ({
      ...use,
      definition: use.digest && (await workspace.json<JsonObject>(use.digest)),
    }));
    return { ...named, definition: { ...(await workspace.json<JsonObject>(digest)), uses: await Promise.all(used) } };
  }
  if (kind !== "agent") return { ...named, definition: await workspace.json<JsonObject>(digest) };
  // A subagent's definition is stored only once an event names it.
  const agent = workspace.catalog.agents.byId.get(id as string);
  const reach = agent && reachOf(workspace.catalog, agent);
  const stored = reach?.digest === digest ? reach.blob : await workspace.text(digest);
  const agents = (JSON.parse(stored) as SubagentDefinition).agents.map((reached) => expand(workspace, reached));
  const [own, ...reaches] = await Promise.all(agents);
  return { ...named, definition: { ...own, reaches } };
}

async function expand(workspace: Workspace, agent: ReachedAgent): Promise<JsonObject> {
  const define = (list: Reached[]): Promise<JsonObject[]> =>
    Promise.all(list.map(async (reached) => ({ ...reached, ...(await workspace.json<JsonObject>(reached.digest)) })));
  const [profile, tools, flows] = await Promise.all([
    workspace.json<AgentProfile>(agent.digest),
    define(agent.tools),
    define(agent.flows),
  ]);
  return { ...agent, ...profile, tools, flows };
}
