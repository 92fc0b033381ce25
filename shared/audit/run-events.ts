import type { Capability } from "../catalog/events.js";
import type { LedgerEvent } from "../contract/events.js";
import { judgeCall } from "./calls.js";
import { finding, type Verdict } from "./finding.js";
import type { History } from "./history.js";
import { judgeAsking, judgeFileRead, judgeLoad } from "./loads.js";
import { offered } from "./offers.js";
import { type OpenRun, reviewIn, stopWaiting, wait } from "./open-run.js";
import { judgeApproving } from "./reviews.js";

/** One copy of what many runs hold alike. */
export type Share = <T extends string | Capability[]>(value: T) => T;

/** Judges an event of an open run, and notes what follows from it. What was not authorised authorises nothing. */
export function followRun(history: History, run: OpenRun, event: LedgerEvent, share: Share): Verdict {
  switch (event.type) {
    case "turn_started":
      return beginTurn(history, run, event);
    case "agent_skill_loaded": {
      const verdict = judgeLoad(history, run, event);
      const { skillId, version, askedAt, granted, fileCount, approvalId, standingApprovalId } = event.data;
      if (verdict || granted.length + fileCount === 0) return verdict;
      const standingId = standingApprovalId && share(standingApprovalId);
      const earlier = (run.loads ?? []).filter((load) => load.skillId !== skillId || load.granted.length > 0);
      run.loads = earlier.concat({
        skillId: share(skillId),
        version,
        askedAt,
        turn: run.turn,
        granted: share(granted),
        approvalId,
        standingId,
      });
      return undefined;
    }
    case "skill_file_read":
      return judgeFileRead(history, run, event);

    case "call_paused": {
      const { callId, approvalId } = event.data;
      const shared = reviewIn(run, approvalId);
      wait(run, callId, {
        approvalId,
        review: shared?.status === "pending" && shared.kind === "load" ? shared : undefined,
      });
      return undefined;
    }
    case "approval_requested": {
      const { callId, approvalId, kind, skill, capabilities, expiresAt } = event.data;
      const verdict = kind === "load" && skill ? judgeAsking(history, run, event, skill, capabilities) : undefined;
      const status = verdict ? "closed" : "pending";
      const askedAt = event.catalogVersion;
      wait(run, callId, { approvalId, review: { kind, status, skill, capabilities, askedAt, expiresAt } });
      return verdict;
    }
    case "approval_decided":
    case "approval_expired":
    case "approval_cancelled": {
      const review = reviewIn(run, event.data.approvalId);
      const approves = event.type === "approval_decided" && event.data.decision === "approved";
      const verdict = approves ? judgeApproving(history, run, event, review) : undefined;
      if (review) review.status = approves && !verdict ? "approved" : "closed";
      if (review && approves) review.standingId = event.data.standingApprovalId;
      return verdict;
    }

    case "call_authorized":
    case "call_queued":
    case "call_started": {
      const { callId, capability } = event.data;
      const waiting = stopWaiting(run, callId);
      const queued = waiting && waiting.approvalId === undefined ? waiting : undefined;
      if (queued && event.type !== "call_started") return finding("not_granted", "it had been let through already");
      const verdict = judgeCall(history, run, event, waiting);
      const startsLater = event.type === "call_queued" || (event.type === "call_started" && event.data.resumable);
      if (startsLater && !verdict) wait(run, callId, queued ?? { capability, askedAt: event.catalogVersion });
      return verdict;
    }
    case "call_ended":
      stopWaiting(run, event.data.callId);
      return undefined;
    default:
      return undefined;
  }
}

/** Leaving a state ends the grants of its skills, whatever the event says was withdrawn. */
function beginTurn(history: History, run: OpenRun, { data, catalogVersion }: LedgerEvent<"turn_started">): Verdict {
  const expected = run.turn + 1;
  run.turn = data.turn;
  if (run.place && data.state !== undefined) {
    run.place = { serviceId: run.place.serviceId, state: data.state };
    run.loads = run.loads?.filter(({ skillId }) => offered(history, run, skillId, catalogVersion));
  }
  return data.turn === expected ? undefined : finding("out_of_sequence", `turn ${expected} was the one to start`);
}
