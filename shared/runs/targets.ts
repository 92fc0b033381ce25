import { taskCapability } from "../catalog/capabilities.js";
import { type Offer, offersTo } from "../catalog/offers.js";
import type { Agent } from "../catalog/state.js";
import { byName } from "../catalog/table.js";
import type { BuiltinName } from "./builtins.js";
import type { LoadedVersion } from "./events.js";
import { type Callable, callables, heldAs } from "./grants.js";
import { wireNameOf } from "./names.js";
import { offerIn, stillOffered, versionOffered } from "./offers.js";
import type { Scene } from "./state.js";

/** What a tool name means in a run. */
export type Target =
  | { is: "skill"; name: string; offer: Offer }
  | { is: "builtin"; name: BuiltinName }
  | { is: "capability"; name: string; callable: Callable };

/** The tools of this turn. New ones come last, so that prompt caches hold. */
export function listTargets(scene: Scene): Target[] {
  const agent = agentOf(scene);
  if (!agent || scene.run.finishedAt !== null) return [];
  const capabilities = callables(scene).filter(({ fromTurn }) => fromTurn <= scene.run.turn);
  return [
    ...listedOffers(scene, agent).map((offer) => skillTarget(scene, offer)),
    ...builtinTargets(scene, agent),
    ...capabilities.map(capabilityTarget),
  ];
}

/** Finds a tool by either of its names without listing the skills. It may be one that is callable only next turn. */
export function findTarget(scene: Scene, name: string): Target | undefined {
  const agent = agentOf(scene);
  if (!agent) return undefined;
  const offer = offerNamed(scene, agent, name);
  if (offer && (agent.skillListing === "tools" || offer.version.task)) return skillTarget(scene, offer);
  const others = [...builtinTargets(scene, agent), ...callables(scene).map(capabilityTarget)];
  return others.find((target) => wireNameOf(target.name) === name) ?? others.find((target) => target.name === name);
}

/** A skill that this run has loaded and has not lost since, by any name that a model may know it by. */
export function loadedSkill(scene: Scene, reference: string): LoadedVersion | undefined {
  const { run } = scene;
  const loaded =
    run.loaded.get(reference) ??
    [...run.loaded.values()].find(({ slug, skillId }) =>
      [skillId, `skill:${slug}`, wireNameOf(`skill:${slug}`)].includes(reference),
    );
  return loaded && stillOffered(scene, loaded.skillId, loaded.askedAt) ? loaded : undefined;
}

function agentOf({ run, catalog }: Scene): Agent | undefined {
  return catalog.agents.byId.get(run.agentId);
}

/** A task skill takes arguments, so it is a tool of its own even where other skills are found by search. */
function listedOffers(scene: Scene, agent: Agent): Offer[] {
  if (agent.skillListing === "tools") return offersTo(scene.catalog, agent, scene.run.place);
  return [...scene.catalog.taskSkills].flatMap(({ id }) => offerIn(scene, id) ?? []);
}

function offerNamed(scene: Scene, agent: Agent, name: string): Offer | undefined {
  if (name.startsWith("skill_-")) {
    // A shortened wire name cannot be read backwards.
    const start = name.slice("skill_-".length, name.lastIndexOf("_"));
    return listedOffers(scene, agent).find(
      ({ skill }) => skill.slug.startsWith(start) && wireNameOf(`skill:${skill.slug}`) === name,
    );
  }
  const prefix = /^skill(:|__)/.exec(name)?.[0];
  const skill = prefix === undefined ? undefined : byName(scene.catalog.skills, name.slice(prefix.length));
  return skill && offerIn(scene, skill.id);
}

function builtinTargets(scene: Scene, agent: Agent): Target[] {
  const names: BuiltinName[] = agent.skillListing === "search" ? ["search_skills", "load_skill"] : [];
  if (agent.proposals !== "off") names.push("propose_skill");
  const loaded = [...scene.run.loaded.values()];
  if (loaded.some(({ slug, fileCount }) => fileCount > 0 && loadedSkill(scene, slug))) names.push("read_skill_file");
  return names.map((name) => ({ is: "builtin", name }));
}

function skillTarget({ run, catalog }: Scene, offer: Offer): Target {
  if (!offer.version.task) return { is: "skill", name: `skill:${offer.skill.slug}`, offer };
  const capability = taskCapability(catalog, offer.skill, offer.version);
  // A subagent's run ends with its answer, so a result that was queued for later would be lost.
  if (run.parent) capability.delivery = undefined;
  return capabilityTarget({ ...heldAs(run.agentId, capability), task: versionOffered(offer) });
}

function capabilityTarget(callable: Callable): Target {
  return { is: "capability", name: callable.name, callable };
}
