import { sha256Hex } from "../kernel/digest.js";
import { ERASABLE_BLOBS, type ItemKey } from "../platform/ports.js";

// Where everything is stored. These keys are permanent.

export const WORKSPACES = "workspaces";

/** Pads a number with zeros, so that sort keys are in numeric order. */
export function ordinal(count: number): string {
  return String(count).padStart(13, "0");
}

/** Every partition of a workspace starts with its id. A stream's partition is `partitionOf(workspace, stream)`. */
export function partitionOf(workspaceId: string, ...names: string[]): string {
  return [workspaceId, ...names].join("#");
}

export function streamOf(partition: string): { workspaceId: string; stream: string } {
  const [workspaceId, stream] = partition.split("#") as [string, string];
  return { workspaceId, stream };
}

export function commitKey(workspaceId: string, stream: string, version: number): ItemKey {
  return { partition: partitionOf(workspaceId, stream), sort: ordinal(version) };
}

/** Holds the ledger's batches. A batch's sort key is the position of its first event. */
export function ledgerPartition(workspaceId: string): string {
  return partitionOf(workspaceId, "ledger");
}

/**
 * The last version of a stream that is in the ledger. Each has its own partition, so that busy runs do not share
 * DynamoDB's write limit for one partition.
 */
export function relayedKey(workspaceId: string, stream: string): ItemKey {
  return { partition: partitionOf(workspaceId, "relayed", stream), sort: "version" };
}

export function cursorKey(workspaceId: string, consumer: string): ItemKey {
  return { partition: partitionOf(workspaceId, "cursors"), sort: consumer };
}

/** Each subscription's delivery progress, by id. This cannot be rebuilt, because the log does not record deliveries. */
export function deliveriesPartition(workspaceId: string): string {
  return partitionOf(workspaceId, "deliveries");
}

export function blobKey(workspaceId: string, digest: string): string {
  return blobPrefix(workspaceId) + digest.slice("sha256:".length);
}

export function blobPrefix(workspaceId: string): string {
  return `blobs/${workspaceId}/`;
}

export function payloadPrefix(workspaceId: string, runId: string): string {
  return `${ERASABLE_BLOBS}${workspaceId}/${runId}/`;
}

export function snapshotPrefix(workspaceId: string): string {
  return `snapshots/${workspaceId}/`;
}

/** Responses that are stored for idempotent retries. They may hold this run's payloads, so an erasure deletes them. */
export function answersPartition(workspaceId: string, runId: string): string {
  return partitionOf(workspaceId, "answers", runId);
}

/** The ids of one end user's runs. The key holds only a hash of the subject, and erasing the subject empties it. */
export function subjectPartition(workspaceId: string, subject: string): string {
  return partitionOf(workspaceId, "subjects", sha256Hex(`${workspaceId} ${subject}`));
}

/** The checkpoints of one run's model loops, and a list of the run's cached results. An erasure deletes all of it. */
export function checkpointsPartition(workspaceId: string, runId: string): string {
  return partitionOf(workspaceId, "checkpoints", runId);
}

/** A result-cache entry. It only points to a call, so that the output is stored, and erased, with that call's run. */
export function resultKey(workspaceId: string, hash: string): ItemKey {
  return { partition: partitionOf(workspaceId, "results", hash), sort: "call" };
}

/** Erasures in progress, so that the sweep can finish one that crashed. */
export function erasuresPartition(workspaceId: string): string {
  return partitionOf(workspaceId, "erasures");
}

/** Erased runs, sorted by the time at which the sweep purges them a second time. */
export function recheckPartition(workspaceId: string): string {
  return partitionOf(workspaceId, "erasures", "again");
}

/** Exists while a restore is in progress. Its value is the backup's checksum. */
export function restoringKey(workspaceId: string): ItemKey {
  return { partition: partitionOf(workspaceId, "restoring"), sort: "backup" };
}

/** Holds the first public signing key. It is no event, because reading a checkpoint must not change the log. */
export function firstSigningKey(workspaceId: string): ItemKey {
  return { partition: partitionOf(workspaceId, "signing"), sort: "first" };
}

/** Each value of a tools' secret has its own path. The first release gave its values no id. */
export function secretPath(workspaceId: string, name: string, valueId?: string): string {
  return `${workspaceId}/secrets/${name}${valueId === undefined ? "" : `@${valueId}`}`;
}

/** A secret's path as people know it, without its value's id. */
export function secretLabel(path: string): string {
  return path.replace(/@\w+$/, "");
}

export function receiverPath(workspaceId: string, subscriptionId: string): string {
  return `${workspaceId}/subscriptions/${subscriptionId}`;
}

/** Outside `secrets/`, so that no tool can read the signing key with {{secret:NAME}}. */
export function signingSecretPath(workspaceId: string, publicKey: string): string {
  return `${workspaceId}/signing/${sha256Hex(publicKey).slice(0, 32)}`;
}

/** Secret values that may no longer be in force, by the time at which the sweep looks at them. */
export function looseSecretsPartition(workspaceId: string): string {
  return partitionOf(workspaceId, "loose-secrets");
}

/** Runs by the time of their latest event, while the workspace has a retention period. */
export function retentionPartition(workspaceId: string): string {
  return partitionOf(workspaceId, "retention");
}

/** The record of one idempotency key, and its stored answer if that concerns no run. */
export function requestPartition(workspaceId: string, requestId: string): string {
  return partitionOf(workspaceId, "requests", requestId);
}
