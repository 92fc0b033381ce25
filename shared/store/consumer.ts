import type { Entry, Items } from "../platform/ports.js";
import { cursorKey } from "./layout.js";
import { batchesAfter, entryOf } from "./ledger.js";

/** Delivery is at least once, so `handle` must be safe to repeat, and safe beside another instance of itself. */
export interface Consumer {
  /** The key of its cursor. */
  name: string;
  handle(entries: Entry[]): Promise<void>;
}

const EVENTS_A_STEP = 500;

/** Reads the ledger from the consumer's cursor to its end, and advances the cursor only after each step is handled. */
export async function consume(items: Items, workspaceId: string, { name, handle }: Consumer): Promise<void> {
  const key = cursorKey(workspaceId, name);
  let entries: Entry[] = [];
  const step = async (): Promise<void> => {
    await handle(entries);
    await items.putIfHigher({ ...key, value: "", rank: (entries.at(-1) as Entry).event.position });
    entries = [];
  };
  for await (const batch of batchesAfter(items, workspaceId, (await items.get(key))?.rank ?? 0)) {
    entries.push(...batch.events.map(entryOf));
    if (entries.length >= EVENTS_A_STEP) await step();
  }
  if (entries.length > 0) await step();
}
