import { identityOf, type Resolved, resolveNeeds } from "../catalog/capabilities.js";
import type { Capability } from "../catalog/events.js";
import type { Offer } from "../catalog/offers.js";
import { standingApprovalFor } from "../catalog/standing-approvals.js";
import type { StandingApproval } from "../catalog/state.js";
import { notHeld } from "./grants.js";
import type { Approval, Scene } from "./state.js";

export type Verdict = Pick<Resolved, "unavailable"> &
  (
    | { gate: "open" }
    | { gate: "standing"; needed: Capability[]; standing: StandingApproval }
    | { gate: "shut"; needed: Capability[] }
  );

/** When does a load pause? Every surface that hands over a skill asks here. */
export function judgeLoad(scene: Scene, { skill, version }: Offer): Verdict {
  const { capabilities, unavailable } = resolveNeeds(scene.catalog, version.needs);
  const needed = notHeld(scene, capabilities);
  if (needed.length === 0) return { gate: "open", unavailable };

  const load = { agentId: scene.run.agentId, skillId: skill.id, version: version.version, needed };
  const standing = standingApprovalFor(scene.catalog, load, scene.now);
  return standing ? { gate: "standing", needed, standing, unavailable } : { gate: "shut", needed, unavailable };
}

/** Rule 3: calls that need the same approval at the same time share one. */
export function sharedApproval({ run }: Scene, { skill, version }: Offer, needed: Capability[]): Approval | undefined {
  const wanted = needed.map(identityOf).join();
  return [...run.pending].find(
    (approval) =>
      approval.kind === "load" &&
      approval.skillId === skill.id &&
      approval.skill?.version === version.version &&
      approval.capabilities.map(identityOf).join() === wanted,
  );
}
