import type { EventPage, EventQuery, EventType, LedgerEvent } from "../../shared/contract/events.js";
import { LIMITS } from "../../shared/limits.js";
import type { RequestOptions, Transport } from "../transport.js";

export type EventFilter<Type extends EventType = EventType> = Partial<Omit<EventQuery, "type">> & {
  type?: Type | Type[];
};

export class Events {
  constructor(private readonly transport: Transport) {}

  /** One page. With a filter it may be empty although `nextAfter` is short of `head`. */
  list(query?: EventFilter, options?: RequestOptions): Promise<EventPage> {
    return this.transport.json("GET", "/events", { ...options, query });
  }

  /** Every matching event up to the head as it was at the first page, so that it ends on a busy log too. */
  async *read<Type extends EventType>(
    query: EventFilter<Type> = {},
    options?: RequestOptions,
  ): AsyncGenerator<LedgerEvent<Type>> {
    let head: number | undefined;
    for await (const page of this.pages(query, options)) {
      head ??= page.head;
      yield* page.data as LedgerEvent<Type>[];
      if (page.nextAfter >= head) return;
    }
  }

  /** Every matching event, and then each new one, until the loop is left or `signal` aborts. */
  async *follow<Type extends EventType>(
    query: EventFilter<Type> = {},
    options?: RequestOptions,
  ): AsyncGenerator<LedgerEvent<Type>> {
    try {
      for await (const page of this.pages({ ...query, wait: query.wait || LIMITS.waitSeconds }, options)) {
        yield* page.data as LedgerEvent<Type>[];
      }
    } catch (error) {
      if (!options?.signal?.aborted) throw error;
    }
  }

  private async *pages(query: EventFilter, options?: RequestOptions): AsyncGenerator<EventPage> {
    let { after } = query;
    while (true) {
      const page = await this.list({ ...query, limit: query.limit ?? 1000, after }, options);
      yield page;
      after = page.nextAfter;
    }
  }
}
