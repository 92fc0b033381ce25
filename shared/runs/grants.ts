import { heldBy, identityOf, isCurrent } from "../catalog/capabilities.js";
import type { Capability } from "../catalog/events.js";
import { inForce } from "../catalog/standing-approvals.js";
import { BUILTIN_NAMES } from "../catalog/tools.js";
import type { LoadedVersion } from "./events.js";
import { stillOffered } from "./offers.js";
import type { Authority, Grant, Scene } from "./state.js";

/** A capability under the name by which this run calls it. */
export interface Callable extends Authority {
  name: string;
  fromTurn: number;
  /** The version, where it is a task skill. */
  task?: LoadedVersion;
}

/** Rules 5 and 6: a grant lasts while its skill is offered without a break and its definition is unchanged. */
export function standingGrants(scene: Scene): Grant[] {
  const { run, catalog, now } = scene;
  return run.grants.filter(({ capability, authorizedBy, skillId, askedAt }) => {
    if (authorizedBy.kind === "standing" && !inForce(catalog.standingApprovals.byId.get(authorizedBy.id), now)) {
      return false;
    }
    return stillOffered(scene, skillId, askedAt) && isCurrent(catalog, capability);
  });
}

/** All that the run holds: its agent's own capabilities, then its grants, those of the next turn among them. */
export function callables(scene: Scene): Callable[] {
  const agent = scene.catalog.agents.byId.get(scene.run.agentId);
  if (!agent) return [];
  const held = heldBy(scene.catalog, agent).map((capability) => heldAs(agent.id, capability));
  return withGrants(held, standingGrants(scene), scene.run.turn);
}

/** A capability that needs no grant. */
export function heldAs(agentId: string, capability: Capability): Callable {
  const authorizedBy = { kind: "held" as const, id: agentId, digest: capability.digest };
  return {
    name: capability.name,
    capability,
    authorizedBy,
    skillId: capability.kind === "task" ? capability.id : null,
    fromTurn: 1,
  };
}

/** Rule 2: which of these the run does not hold. */
export function notHeld(scene: Scene, capabilities: Capability[]): Capability[] {
  if (capabilities.length === 0) return [];
  const holdings = new Set(callables(scene).map(({ capability }) => identityOf(capability)));
  return capabilities.filter((capability) => !holdings.has(identityOf(capability)));
}

/** An inline tool never shadows another tool: where its name is taken, it is `inline:<skill>:<name>`. */
export function withGrants(held: Callable[], grants: Grant[], turn: number): Callable[] {
  const current = grants.filter(
    (grant, place) => !grants.some((later, at) => at > place && replaces(later, grant, turn)),
  );
  const saved = [...held, ...current].filter(({ capability }) => capability.id !== null);
  const taken = new Set([...BUILTIN_NAMES, ...saved.map(({ capability }) => capability.name)]);
  const listed = new Set(held.map(({ capability }) => identityOf(capability)));
  const all = [...held];
  for (const { capability, authorizedBy, skillId, slug, fromTurn } of current) {
    if (listed.has(identityOf(capability))) continue;
    listed.add(identityOf(capability));
    const name =
      capability.id === null && taken.has(capability.name) ? `inline:${slug}:${capability.name}` : capability.name;
    taken.add(name);
    all.push({ name, capability, authorizedBy, skillId, fromTurn });
  }
  return all;
}

/** A skill's newly approved inline tool takes the place of the one of that name from its older version. */
function replaces(later: Grant, grant: Grant, turn: number): boolean {
  const bothInline = later.capability.id === null && grant.capability.id === null;
  const sameTool = later.skillId === grant.skillId && later.capability.name === grant.capability.name;
  return bothInline && sameTool && (later.fromTurn <= turn || grant.fromTurn > turn);
}
