import { Metrics, MetricUnit } from "@aws-lambda-powertools/metrics";
import type { Bus, Entry } from "../ports.js";
import { RELAY_LAG } from "./environment.js";

/** A bus that knows the oldest event that it was handed, and so how far behind the log the subscribers are. */
export class LagMeter implements Bus {
  readonly #metrics = new Metrics({ namespace: RELAY_LAG.namespace });
  #oldest = Number.POSITIVE_INFINITY;

  constructor(
    private readonly bus: Bus,
    table: string,
  ) {
    // A metric is its dimensions, and Powertools adds `service` to them unasked.
    this.#metrics.clearDefaultDimensions();
    this.#metrics.setDefaultDimensions({ [RELAY_LAG.dimension]: table });
  }

  publish(entries: Entry[]): Promise<void> {
    for (const { event } of entries) this.waitingSince(Date.parse(event.at));
    return this.bus.publish(entries);
  }

  waitingSince(milliseconds: number): void {
    this.#oldest = Math.min(this.#oldest, milliseconds);
  }

  /** Reports after a failure too, and 0 where nothing was waiting. */
  async measure<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } finally {
      this.#metrics.addMetric(RELAY_LAG.name, MetricUnit.Seconds, Math.max(0, Date.now() - this.#oldest) / 1000);
      this.#metrics.publishStoredMetrics();
      this.#oldest = Number.POSITIVE_INFINITY;
    }
  }
}
