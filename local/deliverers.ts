import { createWebhooksHandler, type WebhooksHandler } from "../functions/webhooks/handler.js";
import { log } from "../shared/log.js";
import type { Deliverers, Platform, SubscriptionKey } from "../shared/platform/ports.js";

/** Enough for a healthy receiver to answer, so that a restart repeats nothing. */
const DRAIN_MS = 2000;

/** Invokes the webhooks handler as EventBridge does, without waiting for it. */
export class LocalDeliverers implements Deliverers {
  readonly #handler: WebhooksHandler;
  readonly #working = new Set<Promise<void>>();
  readonly #interrupt = new AbortController();

  constructor(platform: Platform) {
    this.#handler = createWebhooksHandler(platform);
  }

  async wake(subscriptions: SubscriptionKey[]): Promise<void> {
    const { signal } = this.#interrupt;
    for (const detail of subscriptions) {
      const work = this.#handler(
        { detail },
        { getRemainingTimeInMillis: () => (signal.aborted ? 0 : Infinity), signal },
      )
        .catch((error: unknown) => {
          if (!signal.aborted) log.error("A deliverer failed; the sweep will wake another", { ...detail, error });
        })
        .finally(() => this.#working.delete(work));
      this.#working.add(work);
    }
  }

  async stop(): Promise<void> {
    const impatient = setTimeout(() => this.#interrupt.abort(), DRAIN_MS);
    await Promise.all(this.#working);
    clearTimeout(impatient);
  }
}
