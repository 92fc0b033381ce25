import { LRUCache } from "lru-cache";
import type { Item, ItemKey } from "../ports.js";

const MOST_CHARACTERS = 12_000_000;
const MOST_ITEMS_A_TAIL = 32;
/** About what an item or a tail takes beyond its text. */
const RECORD_BYTES = 200;

/** Every item of a partition that comes after the sort key `after`, in order. It may have none. */
interface Tail {
  after: string;
  items: Item[];
}

interface Span {
  after: string;
  before: string;
  limit: number;
  reverse: boolean;
}

/**
 * The ends of the partitions that are in use. Most reads are there: each request asks for its streams' new commits, and
 * the relay reads what was just written. No other process can write to the file, so those reads need no query.
 */
export class Tails {
  readonly #tails = new LRUCache<string, Tail>({ maxSize: MOST_CHARACTERS, sizeCalculation: sizeOf });

  /** Undefined if the answer may reach further back than the tail does. */
  range(partition: string, { after, before, limit, reverse }: Span): Item[] | undefined {
    const tail = this.#tails.get(partition);
    if (!tail) return undefined;
    const within = tail.items.filter(({ sort }) => sort > after && sort < before);
    const isWhole = after >= tail.after || (reverse && within.length >= limit);
    return isWhole ? (reverse ? within.reverse() : within).slice(0, limit) : undefined;
  }

  /** Undefined if the item is not in a tail. It may be stored all the same. */
  get({ partition, sort }: ItemKey): Item | undefined {
    return this.#tails.peek(partition)?.items.find((item) => item.sort === sort);
  }

  /** A query found nothing after this key. */
  endsAt({ partition, sort }: ItemKey): void {
    if (!this.#tails.peek(partition)?.items.length) this.#tails.set(partition, { after: sort, items: [] });
  }

  /** A new item was stored. Only one that comes last is kept, and only if a read would always give it back as it is. */
  added({ committedAt: _, ...item }: Item): void {
    const tail = this.#tails.peek(item.partition);
    if (!tail) return;
    const isLast = item.sort > (tail.items.at(-1)?.sort ?? tail.after);
    if (isLast && item.expiresAt === undefined && item.condition === undefined) {
      this.#tails.set(item.partition, { after: tail.after, items: [...tail.items, item] });
      if (tail.items.length === MOST_ITEMS_A_TAIL) this.dropUpTo(tail.items[0] as Item);
    } else this.dropUpTo(item);
  }

  /** From now on, this key and those before it are read from the file. */
  dropUpTo({ partition, sort }: ItemKey): void {
    const tail = this.#tails.peek(partition);
    if (!tail || sort <= tail.after) return;
    this.#tails.set(partition, { after: sort, items: tail.items.filter((item) => item.sort > sort) });
  }

  clear(): void {
    this.#tails.clear();
  }
}

function sizeOf({ after, items }: Tail, partition: string): number {
  const own = partition.length + after.length + RECORD_BYTES;
  return items.reduce((sum, { value, aside = "" }) => sum + value.length + aside.length + RECORD_BYTES, own);
}
