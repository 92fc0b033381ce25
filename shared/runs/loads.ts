import { blobsNamedBy, isCurrent } from "../catalog/capabilities.js";
import type { Offer } from "../catalog/offers.js";
import type { LoadedVersion, Payload, RunData, RunEvent } from "./events.js";
import { judgeLoad, sharedApproval } from "./gate.js";
import { grantNames } from "./grant-names.js";
import { versionOffered } from "./offers.js";
import { callPaused, requestApproval } from "./pause.js";
import { type Approval, about, type Scene } from "./state.js";

/** A call as its first event records it. */
export interface Opening {
  callId: string;
  name: string;
  payload?: Payload;
}

export function loadSkill(scene: Scene, call: Opening, offer: Offer): RunEvent[] {
  const skill = versionOffered(offer);
  const verdict = judgeLoad(scene, offer);
  const load = { unavailable: verdict.unavailable, askedAt: scene.catalog.version };

  if (verdict.gate === "open") return [loaded(scene, call, skill, { granted: [], ...load })];
  if (verdict.gate === "standing") {
    return [loaded(scene, call, skill, { ...load, granted: verdict.needed, standingApprovalId: verdict.standing.id })];
  }
  const shared = sharedApproval(scene, offer, verdict.needed);
  if (shared) return [callPaused(scene, call, shared.approvalId)];
  return requestApproval(scene, call, {
    kind: "load",
    skill,
    capabilities: verdict.needed,
    unavailable: load.unavailable,
  });
}

/** Rule 5: the reviewed version loads, and of the reviewed capabilities only those that are unchanged are granted. */
export function loadApproved(scene: Scene, call: Opening, approval: Approval): RunEvent {
  const { approvalId, standingApprovalId, askedAt, capabilities } = approval;
  const changed = capabilities.filter((capability) => !isCurrent(scene.catalog, capability));
  return loaded(scene, call, approval.skill as LoadedVersion, {
    granted: capabilities.filter((capability) => !changed.includes(capability)),
    unavailable: [...approval.unavailable, ...changed.map(({ name }) => name)],
    askedAt,
    approvalId,
    standingApprovalId,
  });
}

type Load = Pick<
  RunData<"agent_skill_loaded">,
  "granted" | "unavailable" | "askedAt" | "approvalId" | "standingApprovalId"
>;

function loaded(scene: Scene, { callId, name, payload }: Opening, skill: LoadedVersion, load: Load): RunEvent {
  const data = {
    callId,
    name,
    activated: grantNames(scene, skill, load.granted),
    ...about(scene.run),
    ...skill,
    ...load,
  };
  return { type: "agent_skill_loaded", data, payload, blobs: blobsNamedBy(scene.catalog, load.granted) };
}
