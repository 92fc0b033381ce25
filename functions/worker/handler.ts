import type { LedgerEvent } from "../../shared/contract/events.js";
import { perform } from "../../shared/operations/work.js";
import type { Platform } from "../../shared/platform/ports.js";
import { startWork } from "../../shared/runs/work.js";
import { BY_SYSTEM, Workspace } from "../../shared/store/workspace.js";
import { executorFor } from "./executors.js";

export interface WorkerContext {
  getRemainingTimeInMillis(): number;
  /** A long-lived host's way of saying that it is shutting down. */
  signal?: AbortSignal;
}

export type WorkerHandler = (event: { detail: LedgerEvent }, context: WorkerContext) => Promise<void>;

/** Left for recording how far the work came. */
const WIND_DOWN_MS = 15_000;

/** The event only says where to look: it may be a repeat, so the run decides whether there is anything to do. */
export function createWorkerHandler(platform: Platform): WorkerHandler {
  return async ({ detail }, context) => {
    const { runId, callId } = detail.data as { runId: string; callId: string };
    const workspace = await Workspace.open(platform, detail.workspaceId, runId);
    const { run } = await workspace.scene(runId);
    const call = run.calls.get(callId);
    if (call?.status !== "queued") return;

    const executor = await executorFor(workspace, call);
    let start = 0;
    const { events } = await workspace.changeRun(BY_SYSTEM, runId, (scene) => {
      start = (call.work?.starts ?? 0) + 1;
      return startWork(scene, call, executor);
    });
    if (events[0]?.type !== "call_started") return;

    const left = context.getRemainingTimeInMillis() - WIND_DOWN_MS;
    const timeUp = new AbortController();
    const timer = setTimeout(() => timeUp.abort(), executor.resumable ? Math.min(left, executor.seconds * 1000) : left);
    const signal = AbortSignal.any(context.signal ? [timeUp.signal, context.signal] : [timeUp.signal]);
    await perform(workspace, { run, call, start }, executor.execute, signal).finally(() => clearTimeout(timer));
  };
}
