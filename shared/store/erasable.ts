import type { Platform } from "../platform/ports.js";
import { storeOf } from "./store.js";

interface Write {
  write(): Promise<unknown>;
  undo(): Promise<unknown>;
}

/**
 * Stores a run's text outside its stream. An erasure marks the run and then looks for text; this writes and then
 * looks for the mark. However the two overlap, one sees the other.
 */
export async function writeUnlessErased(
  platform: Platform,
  workspaceId: string,
  runId: string,
  { write, undo }: Write,
): Promise<void> {
  await write();
  const { state: run } = await storeOf(platform).runs.read(workspaceId, runId);
  if (run.erasedAt === undefined) return;
  await undo();
  await platform.items.scrub?.();
}
