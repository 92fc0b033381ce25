import { createWorkerHandler } from "../functions/worker/handler.js";
import { WORKER_TRIGGERS } from "../functions/worker/triggers.js";
import { log } from "../shared/log.js";
import type { LocalBus } from "../shared/platform/embedded/bus.js";
import type { Platform } from "../shared/platform/ports.js";
import { Invocations } from "./invocations.js";

const LAMBDA_MS = 15 * 60 * 1000;
const DRAIN_MS = 10_000;

/** Invokes the worker for each event that queues a call. Answers the way to stop. */
export function startWorkers(platform: Platform & { bus: LocalBus }): () => Promise<void> {
  const worker = createWorkerHandler(platform);
  const invocations = new Invocations();
  platform.bus.subscribe(WORKER_TRIGGERS, async (detail) => {
    // The next start finds what is left queued.
    if (platform.stopping?.aborted) return;
    invocations.start((signal) =>
      worker({ detail }, { getRemainingTimeInMillis: () => LAMBDA_MS, signal }).catch((error: unknown) =>
        log.error("The worker failed; the sweep will settle its call", { error }),
      ),
    );
  });
  return () => invocations.drain(DRAIN_MS);
}
