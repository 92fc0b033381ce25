import type { Erase, Erasure } from "../../shared/contract/erasures.js";
import type { RequestOptions, Transport } from "../transport.js";

export class Erasures {
  constructor(private readonly transport: Transport) {}

  /** Resolves once everything is gone, however many requests that takes. */
  async create(body: Erase, options?: RequestOptions): Promise<Erasure> {
    const runIds = new Set<string>();
    for (;;) {
      const part = await this.transport.json<Erasure>("POST", "/erasures", { ...options, body, repeatable: true });
      for (const runId of part.runIds) runIds.add(runId);
      if (part.status === "erased") return { status: "erased", runIds: [...runIds] };
    }
  }
}
