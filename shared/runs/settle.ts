import { standingApprovalFor } from "../catalog/standing-approvals.js";
import type { Actor } from "../contract/common.js";
import { canWithdraw, endCall, endCancelled } from "./endings.js";
import type { RunData, RunEvent } from "./events.js";
import { loadApproved } from "./loads.js";
import { stillOffered } from "./offers.js";
import { stillCallable } from "./recheck.js";
import { release } from "./release.js";
import type { Approval, Call, Scene } from "./state.js";
import { settleWork } from "./work.js";

export interface Decision {
  decision: "approved" | "denied";
  decidedBy: Actor;
  reason: string | null;
  remember: boolean;
  standingApprovalId?: string;
}

const FINISHED = "The run finished first.";
const WITHDRAWN = "Every call that waited for it was withdrawn.";
const REVOKED = "Access to it was taken away, or its definition changed, while it waited.";

/**
 * The next thing that time or the catalog has already decided for a run, as one small commit; nothing once the run is
 * up to date. It reads only the log, so the workflow, the sweep and any request may all run it, any number of times.
 */
export function settle(scene: Scene): RunEvent[] {
  for (const approval of scene.run.pending) {
    const events = settleApproval(scene, approval);
    if (events.length > 0) return events;
  }
  for (const call of scene.run.open) {
    const events = settleCall(scene, call);
    if (events.length > 0) return events;
  }
  return [];
}

export function settleApproval(scene: Scene, approval: Approval): RunEvent[] {
  const { run, catalog, now } = scene;
  if (approval.expiresAt <= now) {
    return closed(scene, { type: "approval_expired", data: naming(approval) }, { ...approval, status: "expired" });
  }
  const reason = firstWaiting(scene, approval) ? obstacle(scene, approval) : WITHDRAWN;
  if (reason !== undefined) {
    const cancelled: RunEvent = { type: "approval_cancelled", data: { ...naming(approval), reason } };
    return closed(scene, cancelled, { ...approval, status: "cancelled", reason });
  }
  if (approval.kind !== "load" || !approval.skill) return [];
  const { skillId, version } = approval.skill;
  const load = { agentId: run.agentId, skillId, version, needed: approval.capabilities };
  const standing = standingApprovalFor(catalog, load, now);
  if (!standing) return [];
  const by = { decidedBy: standing.createdBy, standingApprovalId: standing.id };
  return approvalDecided(scene, approval, { ...by, decision: "approved", reason: null, remember: false });
}

export function approvalDecided(scene: Scene, approval: Approval, decision: Decision): RunEvent[] {
  const event: RunEvent = { type: "approval_decided", data: { ...naming(approval), ...decision } };
  return closed(scene, event, { ...approval, ...decision, status: decision.decision });
}

/** Calls that share the approval follow one a commit, so that a commit stays small however many wait. */
function closed(scene: Scene, event: RunEvent, approval: Approval): RunEvent[] {
  const call = firstWaiting(scene, approval);
  return call ? [event, ...resume(scene, call, approval)] : [event];
}

function settleCall(scene: Scene, call: Call): RunEvent[] {
  if (call.status === "pending_approval" || call.status === "approved") {
    return resume(scene, call, scene.run.approvals.get(call.approvalId as string) as Approval);
  }
  if (scene.run.finishedAt !== null && canWithdraw(call)) return [endCancelled(scene.run, call, FINISHED)];
  return settleWork(scene, call);
}

/** What becomes of a paused call, given how its approval stands. */
function resume(scene: Scene, call: Call, approval: Approval): RunEvent[] {
  const { run } = scene;
  switch (approval.status) {
    case "pending":
      return [];
    case "denied": {
      const why = approval.reason ? ` The reason given: ${approval.reason}` : "";
      return [endCall(run, call, "denied", `A reviewer denied ${call.name}. Go on without it.${why}`)];
    }
    case "expired":
      return [endCall(run, call, "expired", `Nobody reviewed ${call.name} in time. Go on without it, or ask again.`)];
    case "cancelled":
      return [endCancelled(run, call, approval.reason as string)];
    case "approved": {
      const reason = obstacle(scene, approval);
      if (reason !== undefined) return [endCancelled(run, call, reason)];
      if (approval.kind === "load") return [loadApproved(scene, call, approval)];
      if (isStale(approval, scene.now))
        return [endCall(run, call, "expired", `${call.name} was approved, but not run in time. Call it again.`)];
      const callable = stillCallable(scene, approval);
      // The agent's own process claims a client call, by repeating it.
      return !callable || callable.capability.kind === "client"
        ? []
        : [release(scene, call, callable, approval.approvalId)];
    }
  }
}

/** An approved call may be claimed for as long as it could wait for its reviewer, and for an hour at least. */
function isStale({ requestedAt, expiresAt, decidedAt }: Approval, now: string): boolean {
  const allowed = Math.max(Date.parse(expiresAt) - Date.parse(requestedAt), 60 * 60 * 1000);
  return Date.parse(now) - Date.parse(decidedAt ?? now) > allowed;
}

/** The gate is checked again at every step of a pause. */
function obstacle(scene: Scene, approval: Approval): string | undefined {
  if (scene.run.finishedAt !== null) return FINISHED;
  const stands =
    approval.kind === "load"
      ? stillOffered(scene, approval.skillId as string, approval.askedAt)
      : stillCallable(scene, approval) !== undefined;
  return stands ? undefined : REVOKED;
}

function firstWaiting({ run }: Scene, { approvalId }: Approval): Call | undefined {
  for (const call of run.open) if (call.approvalId === approvalId) return call;
  return undefined;
}

function naming({
  runId,
  agentId,
  approvalId,
  skillId,
  requestedAt,
  expiresAt,
}: Approval): RunData<"approval_expired"> {
  return { runId, agentId, approvalId, skillId, requestedAt, expiresAt };
}
