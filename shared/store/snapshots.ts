import { deserialize, serialize } from "node:v8";
import type { Fold } from "../fold.js";
import { log } from "../log.js";
import type { ItemKey, Platform } from "../platform/ports.js";
import { ordinal, partitionOf, snapshotPrefix } from "./layout.js";
import type { Stream } from "./stream.js";

// A snapshot is a cache, so V8's own format will do: it keeps maps and shared references, and where another runtime
// cannot read it the log is replayed.

/** A stream shorter than this is quicker to replay than to look up. */
export const SNAPSHOT_EVERY = 500;

type AnyFold<State> = Pick<Fold<State, never>, "version" | "weight">;

function pointerKey(foldVersion: number, workspaceId: string, name: string): ItemKey {
  return { partition: partitionOf(workspaceId, "snapshots"), sort: `${name}#${foldVersion}` };
}

export async function readSnapshot<State>(
  { items, blobs }: Platform,
  fold: AnyFold<State>,
  workspaceId: string,
  name: string,
): Promise<Stream<State> | undefined> {
  const pointer = await items.get(pointerKey(fold.version, workspaceId, name));
  const bytes = pointer && (await blobs.get(pointer.value));
  try {
    return bytes && (deserialize(bytes) as Stream<State>);
  } catch (error) {
    log.warn("A snapshot could not be read, so its stream is replayed", { workspaceId, stream: name, error });
    return undefined;
  }
}

/** Larger states are saved less often, so that saving costs the same for each commit however large they grow. */
export async function writeSnapshot<State>(
  { items, blobs }: Platform,
  fold: AnyFold<State>,
  stream: Stream<State>,
): Promise<void> {
  const { workspaceId, name } = stream;
  const key = pointerKey(fold.version, workspaceId, name);
  const last = await items.get(key);
  if (last && stream.version - (last.rank ?? 0) < Math.max(1, fold.weight(stream.state) / 8)) return;

  const { version } = stream;
  const prefix = `${snapshotPrefix(workspaceId)}${name}/`;
  const value = `${prefix}${ordinal(version)}-${fold.version}`;
  await blobs.put(value, serialize(stream));
  await items.putIfHigher({ ...key, value, rank: version });
  // The last one stays for a reader that has just followed the pointer to it.
  for await (const old of blobs.list(prefix)) if (old < (last?.value ?? value)) await blobs.delete(old);
}
