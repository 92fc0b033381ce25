import type { Skillgate } from "../../../sdk/client.js";
import type { RunLogEntry } from "../../../shared/contract/events.js";

export interface LogPage {
  /** The cursor that this page was read with. */
  cursor?: string;
  entries: RunLogEntry[];
}

/** A whole run's log. Of the pages that were read before, only those that can have changed are read again. */
export async function readRunLog(
  client: Skillgate,
  runId: string,
  before: LogPage[] = [],
  signal?: AbortSignal,
): Promise<LogPage[]> {
  const unsettled = before.findIndex((page, index) => index === before.length - 1 || page.entries.some(isHeld));
  const pages = before.slice(0, Math.max(unsettled, 0));
  let cursor = before[unsettled]?.cursor;
  do {
    const { data, nextCursor } = await client.runs.events(runId, { cursor, limit: 200 }, { signal });
    pages.push({ cursor, entries: data });
    cursor = nextCursor ?? undefined;
  } while (cursor);
  return pages;
}

/** A queued result's payload shows only from the run's next turn. */
function isHeld(entry: RunLogEntry): boolean {
  return entry.type === "call_ended" && entry.data.held === true && !entry.payload;
}
