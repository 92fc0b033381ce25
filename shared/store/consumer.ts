import type { Entry, Items } from "../platform/ports.js";
import { cursorKey } from "./layout.js";
import { batchesAfter, entryOf } from "./ledger.js";

/** Delivery is at least once, so `handle` must be safe to repeat, and safe beside another instance of itself. */
export interface Consumer {
  /** The key of its cursor. */
  name: string;
  /** False for an event's text that `handle` would ignore, which is then never parsed. */
  mayWant?(text: string): boolean;
  handle(entries: Entry[]): Promise<void>;
}

const EVENTS_A_STEP = 500;

/** Reads the ledger from the consumer's cursor to its end, and advances the cursor only after each step is handled. */
export async function consume(items: Items, workspaceId: string, { name, mayWant, handle }: Consumer): Promise<void> {
  const key = cursorKey(workspaceId, name);
  let position = (await items.get(key))?.rank ?? 0;
  let texts: string[] = [];
  const step = async (): Promise<void> => {
    await handle((mayWant ? texts.filter(mayWant) : texts).map(entryOf));
    position += texts.length;
    texts = [];
    await items.putIfHigher({ value: "", rank: position, ...key });
  };
  for await (const { events } of batchesAfter(items, workspaceId, position)) {
    if (texts.push(...events) >= EVENTS_A_STEP) await step();
  }
  if (texts.length > 0) await step();
}
