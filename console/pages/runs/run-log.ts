import type { Skillgate } from "../../../sdk/client.js";
import type { RunLogEntry } from "../../../shared/contract/events.js";
import { timelineOf } from "./timeline.js";

export interface LogPage {
  /** The cursor that this page was read with. */
  cursor?: string;
  entries: RunLogEntry[];
}

/** A whole run's log. While it is open, only those pages of an earlier reading that can have changed are read again. */
export async function readRunLog(
  api: Skillgate,
  runId: string,
  before: LogPage[] = [],
  signal?: AbortSignal,
): Promise<LogPage[]> {
  const unsettled = before.findIndex((page, index) => index === before.length - 1 || page.entries.some(isHeld));
  const pages = before.slice(0, Math.max(unsettled, 0));
  let cursor = before[unsettled]?.cursor;
  do {
    const { data, nextCursor } = await api.runs.events(runId, { cursor, limit: 200 }, { signal });
    pages.push({ cursor, entries: data });
    cursor = nextCursor ?? undefined;
  } while (cursor);
  // An erasure finishes a run, and takes the payloads of its earlier pages too.
  return unsettled > 0 && isFinished(pages) ? readRunLog(api, runId, [], signal) : pages;
}

/** Whether more can come. A finished run still records the end of each call that was under way. */
export function isLive(pages: LogPage[]): boolean {
  if (!isFinished(pages)) return true;
  return timelineOf(pages.flatMap(({ entries }) => entries)).some(({ steps }) => steps.some((step) => !step.endedAt));
}

function isFinished(pages: LogPage[]): boolean {
  return pages.some(({ entries }) => entries.some(({ type }) => type === "run_finished"));
}

/** A queued result's payload shows only from the run's next turn. */
function isHeld(entry: RunLogEntry): boolean {
  return entry.type === "call_ended" && entry.data.held === true && !entry.payload;
}
