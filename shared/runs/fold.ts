import type { Fold, Stamp } from "../fold.js";
import { type LoadedVersion, type RunData, type RunEvent, runEvents } from "./events.js";
import { type Approval, type Call, emptyRun, type Output, type PayloadPlace, type Run, type Work } from "./state.js";

export const runFold: Fold<Run, RunEvent> = {
  version: 1,
  schemas: runEvents,
  initial: emptyRun,
  evolve,
  weight: (run: Run): number => run.calls.size + 2 * run.approvals.size + 5,
};

function evolve(run: Run, event: RunEvent, stamp: Stamp): void {
  switch (event.type) {
    case "run_started":
      run.id = event.data.runId;
      run.agentId = event.data.agentId;
      run.keyId = stamp.actor.keyId ?? null;
      run.startedAt = stamp.at;
      run.startPayload = payloadAt(event.data, stamp);
      break;
    case "turn_started":
      run.deliveries = run.deliveries.filter(({ endedInTurn }) => endedInTurn === run.turn);
      run.turn = event.data.turn;
      if (event.data.newMessage) run.messageTurn = run.turn;
      break;
    case "run_finished":
      run.finishedAt = stamp.at;
      break;

    case "agent_skill_loaded":
      load(run, event.data, stamp);
      break;
    case "skill_file_read": {
      const { path, digest } = event.data;
      end(run, callOf(run, event.data, stamp), "completed", { from: "file", path, digest });
      break;
    }
    case "proposal_drafted":
      callOf(run, event.data, stamp).draft = event.data;
      break;
    case "agent_skill_proposed": {
      const { callId, proposalId, outcome } = event.data;
      end(run, run.calls.get(callId) as Call, "completed", { from: "proposal", proposalId, outcome });
      break;
    }

    case "approval_requested": {
      const undecided = { decidedBy: null, decidedAt: null, reason: null, remember: false };
      const approval: Approval = { ...event.data, ...undecided, status: "pending", askedAt: stamp.catalogVersion };
      run.approvals.set(approval.approvalId, approval);
      run.pending.add(approval);
      break;
    }
    case "approval_decided": {
      const { approvalId, decision, decidedBy, reason, remember, standingApprovalId } = event.data;
      close(run, approvalId, {
        status: decision,
        decidedBy,
        decidedAt: stamp.at,
        reason,
        remember,
        standingApprovalId,
      });
      break;
    }
    case "approval_expired":
      close(run, event.data.approvalId, { status: "expired" });
      break;
    case "approval_cancelled":
      close(run, event.data.approvalId, { status: "cancelled", reason: event.data.reason });
      break;

    case "call_paused":
      Object.assign(callOf(run, event.data, stamp), { status: "pending_approval", approvalId: event.data.approvalId });
      break;
    case "call_authorized":
    case "call_queued":
    case "call_started": {
      const { capability, authorizedBy, skillId } = event.data;
      const call = callOf(run, event.data, stamp);
      call.status = event.type === "call_queued" ? "queued" : "running";
      call.authority = { capability, authorizedBy, skillId };
      if (event.type === "call_authorized") break;
      call.work = { losses: 0, starts: 0, askedAt: stamp.catalogVersion, ...call.work, since: stamp.at };
      if (event.type === "call_queued") break;
      const { deadline, resumable } = event.data;
      Object.assign(call.work, {
        beganAt: call.work.beganAt ?? stamp.at,
        starts: call.work.starts + 1,
        deadline,
        resumable,
      });
      break;
    }
    case "call_requeued": {
      const call = callOf(run, event.data, stamp);
      const work = call.work as Work;
      call.status = "queued";
      work.since = stamp.at;
      if (event.data.cause === "worker_lost") work.losses++;
      break;
    }
    case "call_refused":
    case "call_ended": {
      const call = callOf(run, event.data, stamp);
      const place = payloadAt(event.data, stamp);
      call.code = event.data.code;
      end(run, call, event.type === "call_ended" ? event.data.status : "refused", place && { from: "payload", place });
      break;
    }
  }
}

/** The first event of a call, whichever it is, opens it and carries its arguments. */
function callOf(run: Run, data: { callId: string; name: string; payloadDigest?: string }, stamp: Stamp): Call {
  const { callId, name } = data;
  const known = run.calls.get(callId);
  if (known) return known;
  const call: Call = { callId, name, status: "running", turn: run.turn, argumentsAt: payloadAt(data, stamp) };
  run.calls.set(callId, call);
  run.open.add(call);
  return call;
}

function end(run: Run, call: Call, status: Call["status"], output: Output | undefined): void {
  call.status = status;
  call.output = output;
  if (call.draft) call.draft = undefined;
  if (call.work) call.work = undefined;
  run.open.delete(call);
  if (call.turn < run.turn) run.deliveries.push({ callId: call.callId, endedInTurn: run.turn });
}

function load(run: Run, data: RunData<"agent_skill_loaded">, stamp: Stamp): void {
  const { skillId, slug, version, digest, bodyDigest, detailDigest, fileCount, askedAt, activated, unavailable } = data;
  const skill: LoadedVersion = { skillId, slug, version, digest, bodyDigest, detailDigest, fileCount };
  run.loaded.set(slug, { ...skill, askedAt });
  const by =
    data.standingApprovalId === undefined
      ? { kind: "approval" as const, id: data.approvalId as string }
      : { kind: "standing" as const, id: data.standingApprovalId };
  for (const capability of data.granted) {
    const authorizedBy = { ...by, digest: capability.digest };
    // Rule 4.
    run.grants.push({ capability, authorizedBy, skillId, slug, askedAt, fromTurn: run.turn + 1 });
  }
  end(run, callOf(run, data, stamp), "completed", { from: "load", skill, activated, unavailable });
}

function close(run: Run, approvalId: string, outcome: Partial<Approval>): void {
  const approval = Object.assign(run.approvals.get(approvalId) as Approval, outcome);
  run.pending.delete(approval);
  if (approval.status !== "approved") return;
  for (const call of run.open) if (call.approvalId === approvalId) call.status = "approved";
}

function payloadAt(data: { payloadDigest?: string }, { streamVersion, index }: Stamp): PayloadPlace | undefined {
  return data.payloadDigest === undefined ? undefined : { streamVersion, index };
}
