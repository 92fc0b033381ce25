import type { Page } from "../../shared/contract/common.js";
import { decodeCursor, encodeCursor } from "../../shared/kernel/cursors.js";
import { fillPage } from "../../shared/kernel/page-size.js";
import { type Row, slice, type Table } from "../../shared/kernel/table.js";
import { completeList, readRows } from "../../shared/store/lists.js";
import type { Workspace } from "../../shared/store/workspace.js";

export interface Paging {
  limit: number;
  cursor?: string;
}

export function placeOf({ cursor }: Pick<Paging, "cursor">): number {
  return Number(decodeCursor(cursor, /^\d{1,12}$/) ?? 0);
}

/** A page of the catalog, oldest first. */
export async function tablePage<T extends Row, View>(
  table: Table<T>,
  paging: Paging,
  view: (row: T) => View | Promise<View>,
  keep: (row: T) => boolean = (): boolean => true,
  timeUp?: Promise<undefined>,
): Promise<Page<View>> {
  const { rows, next } = slice(table, placeOf(paging), paging.limit, keep);
  const data = await fillPage(rows, view, undefined, timeUp);
  const unsent = rows[data.length];
  return { data, nextCursor: encodeCursor(unsent ? table.order.indexOf(unsent.id, placeOf(paging)) : next) };
}

/** A page of one of the relay's lists, newest first. */
export async function listPage<T, View = T>(
  workspace: Workspace,
  list: string,
  paging: Paging,
  keep: (row: T) => boolean,
  view: (row: T) => View | Promise<View>,
  shorten?: (whole: View, bytes: number) => View,
): Promise<Page<View>> {
  const range = { before: decodeCursor(paging.cursor, /^[\x21-\x7e]+$/), limit: paging.limit };
  const { items } = workspace.platform;
  const { rows, sorts, next } = await readRows(items, await completeList(items, workspace.id, list), range, keep);
  const data = await fillPage(rows, view, shorten);
  return { data, nextCursor: encodeCursor(data.length < rows.length ? (sorts[data.length - 1] as string) : next) };
}
