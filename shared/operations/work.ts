import type { JsonObject } from "../contract/common.js";
import { CallFailure } from "../execution/failure.js";
import type { Job } from "../execution/job.js";
import { log } from "../log.js";
import { endCall } from "../runs/calls.js";
import type { RunEvent } from "../runs/events.js";
import type { Authority, Call, Run } from "../runs/state.js";
import { isOwner, OUTCOME_UNKNOWN, outcomeUnknown, requeued } from "../runs/work.js";
import { BY_SYSTEM, type Workspace } from "../store/workspace.js";

/** A call whose start number `start` this invocation has recorded. */
export interface Started {
  run: Run;
  call: Call;
  start: number;
}

const NEVER = new AbortController().signal;

/** Executes a started call and records its end. If the process dies in between, `settle` ends it instead. */
export async function perform<Definition>(
  workspace: Workspace,
  { run, call, start }: Started,
  execute: (job: Job<Definition>) => Promise<unknown>,
  signal: AbortSignal = NEVER,
): Promise<void> {
  const [definition, opening, begun] = await Promise.all([
    workspace.json<Definition>((call.authority as Authority).capability.digest),
    workspace.payload(run, call.argumentsAt),
    workspace.payload(run, run.startPayload),
  ]);
  const ending = await endingOf(run, call, signal, () => {
    if (call.argumentsAt && !opening)
      throw new CallFailure("erased", "The arguments were erased, so nothing was done.");
    return execute({
      definition,
      input: (opening?.arguments ?? {}) as JsonObject,
      context: begun?.context ?? {},
      platform: workspace.platform,
      workspaceId: workspace.id,
      idempotencyKey: `${run.id}:${call.callId}`,
      signal,
    });
  });
  await workspace.changeRun(BY_SYSTEM, run.id, () => (isOwner(call, start) ? [ending] : []));
}

async function endingOf(run: Run, call: Call, signal: AbortSignal, work: () => Promise<unknown>): Promise<RunEvent> {
  try {
    return endCall(run, call, "completed", await work());
  } catch (error) {
    if (error instanceof CallFailure) return endCall(run, call, "failed", error.message, error.code);
    // Only the kind of error: its message may quote a secret or an end user.
    if (!signal.aborted)
      log.error("An executor failed", { runId: run.id, name: call.name, kind: (error as Error).name });
    if (signal.aborted && call.work?.resumable) return requeued(run, call, "time_limit");
    if (call.work?.resumable) throw error;
    return endCall(run, call, "failed", outcomeUnknown(call), OUTCOME_UNKNOWN);
  }
}
