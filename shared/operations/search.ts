import { LRUCache } from "lru-cache";
import { SkillIndex } from "../catalog/search.js";
import { byName } from "../catalog/table.js";
import { quote } from "../problem.js";
import { refuseCall } from "../runs/admission.js";
import type { LoadArguments, SearchArguments } from "../runs/builtins.js";
import { endCall } from "../runs/endings.js";
import type { RunEvent } from "../runs/events.js";
import { loadSkill, type Opening } from "../runs/loads.js";
import { offerIn } from "../runs/offers.js";
import type { Scene } from "../runs/state.js";
import type { Workspace } from "../store/workspace.js";

const INDEXED_SKILLS = 60_000;

const indexes = new LRUCache<string, SkillIndex>({ maxSize: INDEXED_SKILLS });

export async function searchSkills(
  workspace: Workspace,
  { run, catalog }: Scene,
  call: Opening,
  { query }: SearchArguments,
): Promise<RunEvent[]> {
  const key = `${workspace.id} ${run.agentId} ${run.place?.serviceId} ${run.place?.state}`;
  const index = indexes.get(key) ?? new SkillIndex(run.agentId, run.place);
  const skills = index.search(catalog, query);
  indexes.delete(key);
  indexes.set(key, index, { size: index.size + 10 });
  return [endCall(run, call, "completed", { skills })];
}

export async function loadBySlug(
  _: Workspace,
  scene: Scene,
  call: Opening,
  { slug }: LoadArguments,
): Promise<RunEvent[]> {
  const skill = byName(scene.catalog.skills, slug.replace(/^skill:/, ""));
  const offer = skill?.kind === "instructions" && offerIn(scene, skill.id);
  if (offer) return loadSkill(scene, call, offer);
  return refuseCall(
    scene,
    call,
    "tool_not_available",
    `You have no skill ${quote(slug)}. Find one with search_skills.`,
  );
}
