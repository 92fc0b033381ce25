import { ApprovalStatus } from "../contract/review.js";
import type { Items, Platform } from "../platform/ports.js";
import { approvalList } from "../projections/approvals.js";
import { DUE_LIST, WORKING_LIST } from "../projections/due.js";
import { listPartition } from "../projections/projection.js";
import { runList } from "../projections/runs.js";
import { SUBSCRIPTION_LIST } from "../projections/subscriptions.js";
import { USAGE_LIST, USED_LIST } from "../projections/usage.js";
import { cursorKey, partitionOf, snapshotPrefix } from "../store/layout.js";
import { batchesAfter, entryOf } from "../store/ledger.js";

const DELETES_AT_ONCE = 100;

/** Drops every snapshot and list, so that the next projection makes them from the log alone. */
export async function dropCaches({ items, blobs }: Platform, workspaceId: string): Promise<void> {
  const lists = await listsOf(items, workspaceId);
  const cursor = cursorKey(workspaceId, "lists");
  // First, so that after a crash the relay fills in what is missing; and last, in case a relay has run meanwhile.
  await items.delete(cursor);
  await empty(items, partitionOf(workspaceId, "snapshots"));
  for await (const key of blobs.list(snapshotPrefix(workspaceId))) await blobs.delete(key);
  for (const list of lists) await empty(items, listPartition(workspaceId, list));
  await items.delete(cursor);
}

async function listsOf(items: Items, workspaceId: string): Promise<Set<string>> {
  const approvals = [undefined, ...ApprovalStatus.options].map(approvalList);
  const lists = new Set([runList(), ...approvals, DUE_LIST, WORKING_LIST, USAGE_LIST, USED_LIST, SUBSCRIPTION_LIST]);
  for await (const batch of batchesAfter(items, workspaceId, 0)) {
    for (const { event } of batch.events.map(entryOf))
      if (event.type === "agent_created") lists.add(runList(event.data.agentId));
  }
  return lists;
}

async function empty(items: Items, partition: string): Promise<void> {
  for (;;) {
    const rows = await items.range(partition, { limit: DELETES_AT_ONCE });
    await Promise.all(rows.map((row) => items.delete(row)));
    if (rows.length < DELETES_AT_ONCE) return;
  }
}
