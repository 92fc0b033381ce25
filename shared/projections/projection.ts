import type { LedgerEvent } from "../contract/events.js";
import type { Entry, Items } from "../platform/ports.js";
import type { Consumer } from "../store/consumer.js";
import { partitionOf } from "../store/layout.js";
import { scan } from "../store/scan.js";

/** A row of a list, within its workspace. A null `value` removes it. */
export interface RowChange {
  list: string;
  sort: string;
  value: object | null;
}

/** What one event changes. It reads nothing, so that replaying the ledger remakes every list. */
export type Projection = (event: LedgerEvent) => RowChange[];

export function listPartition(workspaceId: string, list: string): string {
  return partitionOf(workspaceId, "list", list);
}

/**
 * Writes are guarded by position. A removal cannot be, so a slow twin may put a removed row back: whoever reads a list
 * from which rows are removed checks each against its run.
 */
export function projecting(items: Items, workspaceId: string, name: string, projections: Projection[]): Consumer {
  async function handle(entries: Entry[]): Promise<void> {
    // Only the last change of a row within a step is written.
    const last = new Map<string, [RowChange, position: number]>();
    for (const { event } of entries) {
      for (const project of projections) {
        for (const change of project(event)) last.set(`${change.list} ${change.sort}`, [change, event.position]);
      }
    }
    await Promise.all(
      [...last.values()].map(([{ list, sort, value }, rank]) => {
        const key = { partition: listPartition(workspaceId, list), sort };
        return value ? items.putIfHigher({ value: JSON.stringify(value), rank, ...key }) : items.delete(key);
      }),
    );
  }
  return { name, handle };
}

export interface RowPage<Row> {
  rows: Row[];
  /** The sort key to go on from. */
  next: string | null;
}

/** A filter that matches little gives a short page and a cursor, not a long request. */
const MOST_ROWS_SCANNED = 5000;

/** Newest first. */
export async function readRows<Row>(
  items: Items,
  partition: string,
  { before, limit }: { before?: string; limit: number },
  keep: (row: Row) => boolean,
): Promise<RowPage<Row>> {
  const rows: Row[] = [];
  let scanned = 0;
  let next: string | null = null;
  for await (const item of scan(items, partition, { before, limit: Math.max(limit + 1, 100), reverse: true })) {
    const row = JSON.parse(item.value) as Row;
    const kept = keep(row);
    if ((kept && rows.length === limit) || ++scanned > MOST_ROWS_SCANNED) return { rows, next };
    if (kept) rows.push(row);
    next = item.sort;
  }
  return { rows, next: null };
}
