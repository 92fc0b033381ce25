import { createWorkerHandler } from "../functions/worker/handler.js";
import { WORKER_TRIGGERS } from "../functions/worker/triggers.js";
import { log } from "../shared/log.js";
import type { LocalBus } from "../shared/platform/embedded/bus.js";
import type { Platform } from "../shared/platform/ports.js";

const LAMBDA_MS = 15 * 60 * 1000;
const DRAIN_MS = 10_000;

/** Invokes the worker as EventBridge does, without waiting for it. Answers the way to stop. */
export function startWorkers(platform: Platform & { bus: LocalBus }): () => Promise<void> {
  const worker = createWorkerHandler(platform);
  const working = new Set<Promise<void>>();
  const interrupt = new AbortController();
  platform.bus.subscribe(WORKER_TRIGGERS, async (detail) => {
    // The next start finds what is left queued.
    if (platform.stopping?.aborted) return;
    const work = worker({ detail }, { getRemainingTimeInMillis: () => LAMBDA_MS, signal: interrupt.signal })
      .catch((error: unknown) => log.error("The worker failed; the sweep will settle its call", { error }))
      .finally(() => working.delete(work));
    working.add(work);
  });
  return async () => {
    const impatient = setTimeout(() => interrupt.abort(), DRAIN_MS);
    await Promise.all(working);
    clearTimeout(impatient);
  };
}
