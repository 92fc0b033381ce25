import { identityOf, resolveNeeds } from "../catalog/capabilities.js";
import type { Capability } from "../catalog/events.js";
import { offersTo } from "../catalog/offers.js";
import { known } from "../catalog/table.js";
import { BUILTIN_NAMES } from "../catalog/tools.js";
import type { LoadedVersion } from "./events.js";
import type { Scene } from "./state.js";

type Owner = Pick<LoadedVersion, "skillId" | "slug">;

export function qualifiedName(slug: string, { name }: Capability): string {
  return `inline:${slug}:${name}`;
}

/**
 * The name of each capability that a load grants. An inline tool keeps its own unless that means, has meant or may come
 * to mean another tool in this run: a model must never reach one tool by the name that it learned for another.
 */
export function grantNames(scene: Scene, skill: Owner, granted: Capability[]): string[] {
  return granted.map((capability) =>
    capability.id === null && isContested(scene, skill, capability, granted)
      ? qualifiedName(skill.slug, capability)
      : capability.name,
  );
}

function isContested(scene: Scene, { skillId, slug }: Owner, inline: Capability, granted: Capability[]): boolean {
  const { name } = inline;
  const isSavedNamesake = (other: Capability): boolean => other.id !== null && other.name === name;
  const byEarlierGrant = scene.run.grants.some((grant) =>
    grant.skillId === skillId && grant.capability.id === null
      ? grant.name === qualifiedName(slug, inline)
      : grant.name === name && identityOf(grant.capability) !== identityOf(inline),
  );
  return byEarlierGrant || BUILTIN_NAMES.includes(name) || granted.some(isSavedNamesake) || mayGetSaved(scene, name);
}

/** Whether the agent holds the saved tool of this name, or is offered a skill that would grant it. */
function mayGetSaved({ run, catalog }: Scene, name: string): boolean {
  const toolId = catalog.tools.idByName.get(name);
  if (toolId === undefined) return false;
  const agent = known(catalog.agents, run.agentId);
  return (
    agent.toolIds.includes(toolId) ||
    offersTo(catalog, agent, run.place).some(({ version }) =>
      resolveNeeds(catalog, version.needs).capabilities.some(({ id }) => id === toolId),
    )
  );
}
