import { find, type Row, type Table } from "../../shared/catalog/table.js";
import type { Outcome } from "../../shared/store/command.js";

/** The id that a filter means. What has been deleted is still known by its id. */
export function idOf(table: Table<Row>, reference: string | undefined): string | undefined {
  return reference === undefined ? undefined : (find(table, reference)?.id ?? reference);
}

/** The id of what a command made. On a repeat it is the first request's, not the one that this request drew. */
export function madeId({ events }: Outcome<{ data: object }>, field: string): string {
  return ((events[0] as { data: object }).data as Record<string, string>)[field] as string;
}
