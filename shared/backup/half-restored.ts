import type { Platform } from "../platform/ports.js";
import { restoringKey } from "../store/layout.js";

/** Founding a workspace on top of half of another would spoil both. */
export async function refuseHalfRestored({ items }: Platform, workspaceId: string): Promise<void> {
  if (!(await items.get(restoringKey(workspaceId)))) return;
  throw new Error(`A restore of ${workspaceId} was interrupted. Run "skillgate restore" again with the same file.`);
}
