import type { Stamp } from "../fold.js";
import type { RunData, RunEvent } from "./events.js";
import type { Call, Output, PayloadPlace, Run, Work } from "./state.js";

/** The part of a run's fold that follows each call from its first event to its end. */
export function evolveCall(run: Run, event: RunEvent, stamp: Stamp): void {
  switch (event.type) {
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
      work.awaiting = undefined;
      if (event.data.cause === "worker_lost") work.losses++;
      break;
    }
    case "call_suspended":
      (callOf(run, event.data, stamp).work as Work).awaiting = event.data.awaiting;
      break;
    case "call_refused":
      finish(run, { ...event.data, status: "refused" }, stamp);
      break;
    case "call_ended":
      finish(run, event.data, stamp);
      break;
  }
}

function finish(
  run: Run,
  data: Omit<RunData<"call_ended">, "status"> & { status: Call["status"] },
  stamp: Stamp,
): void {
  const call = callOf(run, data, stamp);
  const place = payloadAt(data, stamp);
  const output: Output | undefined = place && { from: "payload", place };
  call.code = data.code;
  if (data.usage) call.usage = data.usage;
  if (data.held) Object.assign(call, { status: "queued", work: undefined, held: { status: data.status, output } });
  else end(run, call, data.status, output);
}

/** Held results end as the turn does, so the next turn delivers them. */
export function releaseHeld(run: Run): void {
  for (const call of run.open) if (call.held) end(run, call, call.held.status, call.held.output);
}

/** The first event of a call, whichever it is, opens it and carries its arguments. */
export function callOf(run: Run, data: { callId: string; name: string; payloadDigest?: string }, stamp: Stamp): Call {
  const { callId, name } = data;
  const known = run.calls.get(callId);
  if (known) return known;
  const call: Call = { callId, name, status: "running", turn: run.turn, argumentsAt: payloadAt(data, stamp) };
  run.calls.set(callId, call);
  run.open.add(call);
  return call;
}

export function end(run: Run, call: Call, status: Call["status"], output: Output | undefined): void {
  call.status = status;
  call.output = output;
  if (call.draft) call.draft = undefined;
  if (call.work) call.work = undefined;
  if (call.held) call.held = undefined;
  run.open.delete(call);
  // Nobody waits for a call that was to be queued, and a message spans turns by its nature.
  const { kind, delivery } = call.authority?.capability ?? {};
  if (delivery === "queue" || (call.turn < run.turn && kind !== "message"))
    run.deliveries.push({ callId: call.callId, endedInTurn: run.turn });
}

export function payloadAt(data: { payloadDigest?: string }, { streamVersion, index }: Stamp): PayloadPlace | undefined {
  return data.payloadDigest === undefined ? undefined : { streamVersion, index };
}
