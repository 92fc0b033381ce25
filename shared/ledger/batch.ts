import type { LedgerEvent, StreamEvent } from "../contract/events.js";
import { canonical } from "../kernel/digest.js";
import { CATALOG, type Commit, eventsOf } from "./commit.js";
import { appendLeaves, EMPTY_TREE, type Frontier } from "./merkle.js";

/** A batch's header. To append a batch, the relay needs only the previous one's header. */
export interface BatchHead {
  /** The position of its first event. */
  first: number;
  /** The Merkle tree after this batch's last event. */
  frontier: Frontier;
  /** The newest version of each stream that it covers. */
  streams: Record<string, number>;
  /** The ledger's newest catalog version after this batch. */
  catalogVersion?: number;
}

export interface Batch extends BatchHead {
  /** Each event's canonical JSON. These exact bytes are its Merkle leaf, and are what the API serves. */
  events: string[];
}

/** A batch takes no more commits after this size, so that with one more of the largest size it still fits one item. */
const FULL_AT_BYTES = 128 * 1024;

/** Numbers the events of as many commits as fit, in order. A commit is never split between batches. */
export function nextBatch(before: Frontier, commits: Commit[]): Batch {
  const events: string[] = [];
  const streams: Record<string, number> = {};
  let bytes = 0;
  for (const commit of commits) {
    if (bytes >= FULL_AT_BYTES) break;
    for (const event of eventsOf(commit)) {
      const text = canonical(placed(event, before.size + events.length + 1));
      events.push(text);
      bytes += Buffer.byteLength(text);
    }
    streams[commit.stream] = commit.streamVersion;
  }
  return { first: before.size + 1, frontier: appendLeaves(before, events), streams, events };
}

/** The fields are in alphabetical order, as a stored commit's are, so that `canonical` has nothing to sort. */
function placed(event: StreamEvent, position: number): Record<keyof LedgerEvent, unknown> {
  const { actor, at, catalogVersion, data, id, schemaVersion, stream, streamVersion, type, workspaceId } = event;
  return { actor, at, catalogVersion, data, id, position, schemaVersion, stream, streamVersion, type, workspaceId };
}

/** The batch that follows `last` (undefined in an empty ledger), and the commits that did not fit into it. */
export function cutBatch(last: BatchHead | undefined, commits: Commit[]): { batch: Batch; rest: Commit[] } {
  const batch = nextBatch(last?.frontier ?? EMPTY_TREE, commits);
  batch.catalogVersion = batch.streams[CATALOG] ?? last?.catalogVersion;
  const rest = commits.filter(({ stream, streamVersion }) => streamVersion > (batch.streams[stream] ?? 0));
  return { batch, rest };
}

/** Lines: the head, then an event a line. Canonical JSON holds no line break. */
export function encodeBatch({ events, ...head }: Batch): string {
  return [canonical(head), ...events].join("\n");
}

export function decodeBatch(text: string): Batch {
  const [head, ...events] = text.split("\n");
  return { ...(JSON.parse(head as string) as BatchHead), events };
}

export function decodeBatchHead(text: string): BatchHead {
  return JSON.parse(text.slice(0, text.indexOf("\n"))) as BatchHead;
}
