import type { Agent, Catalog, Skill, Version } from "./state.js";

/** A skill as one agent may load it now. */
export interface Offer {
  skill: Skill;
  version: Version;
  /** The catalog version since which it has been offered without a break. What was asked for earlier is revoked. */
  since: number;
}

export function offerOf(catalog: Catalog, agentId: string, skillId: string): Offer | undefined {
  const skill = catalog.skills.byId.get(skillId);
  const binding = skill?.bindings.get(agentId);
  const version = binding?.pinned ?? skill?.published;
  if (!skill?.enabled || !binding || !version) return undefined;
  return { skill, version, since: Math.max(binding.since, skill.enabledSince) };
}

export function offersTo(catalog: Catalog, agent: Agent): Offer[] {
  return [...agent.bindings.keys()].flatMap((skillId) => offerOf(catalog, agent.id, skillId) ?? []);
}

/** Rule 6: what was asked for at catalog version `askedAt` stands only if the offer has lasted ever since. */
export function offeredSince(catalog: Catalog, agentId: string, skillId: string, askedAt: number): boolean {
  const offer = offerOf(catalog, agentId, skillId);
  return offer !== undefined && offer.since <= askedAt;
}
