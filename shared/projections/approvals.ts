import type { LedgerEvent } from "../contract/events.js";
import type { ApprovalStatus } from "../contract/review.js";
import type { RowChange } from "./projection.js";

/** Enough to filter by. The approval itself is read from its run. */
export interface ApprovalRow {
  approvalId: string;
  runId: string;
  agentId: string;
  skillId: string | null;
}

export function approvalList(status?: ApprovalStatus): string {
  return status === undefined ? "approvals" : `approvals#${status}`;
}

export function projectApprovals(event: LedgerEvent): RowChange[] {
  if (!("requestedAt" in event.data)) return [];
  const { approvalId, runId, agentId, skillId, requestedAt } = event.data;
  const value: ApprovalRow = { approvalId, runId, agentId, skillId };
  const sort = `${requestedAt}#${approvalId}`;
  if (event.type === "approval_requested") {
    return [approvalList(), approvalList("pending")].map((list) => ({ list, sort, value }));
  }
  const lapsed = event.type === "approval_expired" ? "expired" : "cancelled";
  const status = event.type === "approval_decided" ? event.data.decision : lapsed;
  return [
    { list: approvalList("pending"), sort, value: null },
    { list: approvalList(status), sort, value },
  ];
}
