import { blobsNamedBy } from "../catalog/capabilities.js";
import type { CallResult, EndStatus } from "../contract/runs.js";
import { LIMITS } from "../limits.js";
import { conflict, overLimit, quote } from "../problem.js";
import type { RefusalCode, RunEvent } from "./events.js";
import type { Callable } from "./grants.js";
import type { Opening } from "./loads.js";
import { requestApproval } from "./pause.js";
import { stillCallable } from "./recheck.js";
import { type Approval, about, type Call, type Run, type Scene } from "./state.js";
import { findTarget, type Target } from "./targets.js";

export type Admission = { target: Target } | { refusal: RunEvent[] };

export function refuseFinished(run: Run): void {
  if (run.finishedAt !== null) throw conflict("run_finished", "This run is finished. Start another one.");
}

export function refuseNewCall(run: Run): void {
  refuseFinished(run);
  if (run.calls.size >= LIMITS.callsPerRun)
    throw overLimit(`A run holds at most ${LIMITS.callsPerRun} calls. Start another one.`);
}

/** Whether a new call names something that the run may call in this turn. */
export function admitCall(scene: Scene, call: Opening): Admission {
  refuseNewCall(scene.run);
  const target = findTarget(scene, call.name);
  if (!target) {
    const sentence = `${quote(call.name)} is not one of your tools now. Use a listed tool, or load the skill that provides it.`;
    return { refusal: refuseCall(scene, call, "tool_not_available", sentence) };
  }
  if (target.is === "capability" && target.callable.fromTurn > scene.run.turn) {
    const sentence = `${target.name} becomes available on your next turn. Call it again then.`;
    return { refusal: refuseCall(scene, { ...call, name: target.name }, "available_next_turn", sentence) };
  }
  return { target };
}

export function refuseCall(
  { run }: Scene,
  { callId, name, payload }: Opening,
  code: RefusalCode,
  output: string,
): RunEvent[] {
  return [{ type: "call_refused", data: { ...about(run), callId, name, code }, payload: { ...payload, output } }];
}

export function callCapability(scene: Scene, call: Opening, callable: Callable): RunEvent[] {
  const { capability } = callable;
  if (!capability.approvalRequired) {
    // An `http` tool is quick, so the request that asks for it makes it.
    return [
      capability.kind === "http"
        ? callStarted(scene, call, callable, { seconds: LIMITS.toolSeconds })
        : release(scene, call, callable),
    ];
  }
  return requestApproval(scene, call, {
    kind: "execution",
    skill: callable.task ?? null,
    capabilities: [capability],
    unavailable: [],
  });
}

/** Lets a call through: to the agent's own process for a `client` tool, else to Skillgate's executors. */
export function release(
  scene: Scene,
  { callId, name, payload }: Opening,
  callable: Callable,
  approvalId?: string,
): RunEvent {
  const { capability, authorizedBy, skillId } = callable;
  return {
    type: capability.kind === "client" ? "call_authorized" : "call_queued",
    data: { ...about(scene.run), callId, name, capability, authorizedBy, skillId, approvalId },
    payload,
    blobs: blobsNamedBy(scene.catalog, [capability]),
  };
}

/** How long one executor may work on a call, and whether another can take over afterwards. */
export interface Shift {
  seconds: number;
  resumable?: boolean;
}

/** Room to record the result of work that took all of its time. */
const GRACE_SECONDS = 10;

export function callStarted(
  scene: Scene,
  call: Opening & { approvalId?: string },
  callable: Callable,
  shift: Shift,
): RunEvent {
  const { callId, name, approvalId, payload } = call;
  const { capability, authorizedBy, skillId } = callable;
  const deadline = new Date(Date.parse(scene.now) + (shift.seconds + GRACE_SECONDS) * 1000).toISOString();
  const authority = { capability, authorizedBy, skillId, approvalId };
  const data = { ...about(scene.run), callId, name, ...authority, deadline, resumable: shift.resumable ?? false };
  return { type: "call_started", data, payload, blobs: blobsNamedBy(scene.catalog, [capability]) };
}

/** An approved `client` call waits for the agent's own process to claim it. */
export function isClaimable(run: Run, { status, approvalId }: Call): boolean {
  return status === "approved" && run.approvals.get(approvalId as string)?.kind === "execution";
}

/** Repeating the POST of such a call claims it. Any other repeat causes nothing. */
export function repeatCall(scene: Scene, call: Call): RunEvent[] {
  const { run } = scene;
  if (!isClaimable(run, call) || run.finishedAt !== null) return [];
  const callable = stillCallable(scene, run.approvals.get(call.approvalId as string) as Approval);
  return callable ? [release(scene, call, callable, call.approvalId)] : [];
}

export function reportResult({ run }: Scene, call: Call, result: CallResult): RunEvent[] {
  if (call.authority?.capability.kind !== "client") {
    throw conflict(
      "call_not_authorized",
      `This call is ${call.status}. Only an authorized client call takes a result.`,
    );
  }
  if (call.status === "cancelled") {
    refuseFinished(run);
    throw conflict("call_cancelled", "This call was cancelled, so it takes no result.");
  }
  if (call.status !== "running") return [];
  if (result.error === undefined) return [endCall(run, call, "completed", result.output)];
  const message = typeof result.error === "string" ? result.error : JSON.stringify(result.error);
  return [endCall(run, call, "failed", message, "tool_error")];
}

/** Skillgate cannot take back a request that it has sent, but it can stop a model's loop between its steps. */
export function canWithdraw(call: Call): boolean {
  return !call.draft && !call.held && (call.work?.beganAt === undefined || isLoop(call));
}

/** A model works on it, and may go on causing effects. */
export function isLoop({ authority }: Call): boolean {
  return ["task", "agent", "message"].includes(authority?.capability.kind ?? "");
}

export function cancelCall({ run }: Scene, call: Call): RunEvent[] {
  if (!run.open.has(call)) return [];
  if (!canWithdraw(call))
    throw conflict("call_running", "This call has started and cannot be withdrawn. Wait for its end.");
  return [
    endCall(
      run,
      call,
      "cancelled",
      call.work?.beganAt ? "This call was stopped. What it had done by then stands." : "This call was withdrawn.",
    ),
  ];
}

export function endCall(
  run: Run,
  { callId, name, payload }: Opening,
  status: EndStatus,
  output: unknown,
  code?: string,
): RunEvent {
  return { type: "call_ended", data: { ...about(run), callId, name, status, code }, payload: { ...payload, output } };
}
