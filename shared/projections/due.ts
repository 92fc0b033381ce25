import type { LedgerEvent } from "../contract/events.js";
import { derivedId } from "../digest.js";
import type { RowChange } from "./projection.js";

/** Runs that the sweep must look at, by the time from which it must. */
export const DUE_LIST = "due";

export interface DueRow {
  runId: string;
}

/** Calls that Skillgate is executing or has queued. They are few, so the sweep looks at them all. */
export const WORKING_LIST = "working";

export interface WorkingRow extends DueRow {
  callId: string;
}

export function projectWorking(event: LedgerEvent): RowChange[] {
  if (event.type !== "call_queued" && event.type !== "call_started" && event.type !== "call_ended") return [];
  const { runId, callId } = event.data;
  const value: WorkingRow | null = event.type === "call_ended" ? null : { runId, callId };
  return [{ list: WORKING_LIST, sort: derivedId(runId, callId), value }];
}

/** A request that began something has ended by then, one way or the other. */
const REQUEST_MS = 30_000;

export function projectDue(event: LedgerEvent): RowChange[] {
  const row = (time: string, id: string, value: DueRow | null): RowChange => ({
    list: DUE_LIST,
    sort: `${time}#${id}`,
    value,
  });
  const soon = (runId: string): RowChange =>
    row(new Date(Date.parse(event.at) + REQUEST_MS).toISOString(), runId, { runId });
  switch (event.type) {
    case "approval_requested":
      return [row(event.data.expiresAt, event.data.approvalId, { runId: event.data.runId })];
    case "approval_decided": {
      const settled = row(event.data.expiresAt, event.data.approvalId, null);
      return event.data.remember ? [settled, soon(event.data.runId)] : [settled];
    }
    case "approval_expired":
    case "approval_cancelled":
      return [row(event.data.expiresAt, event.data.approvalId, null)];
    case "proposal_drafted":
      return [soon(event.data.runId)];
    default:
      return [];
  }
}
