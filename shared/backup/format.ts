import { createHash, type Hash } from "node:crypto";
import * as z from "zod";
import { Digest, Time } from "../contract/common.js";
import type { Commit } from "../ledger/commit.js";

// A backup is JSON Lines. This form is permanent. docs/guides/backup.md gives an overview.

export const FORMAT = "skillgate-backup";
/**
 * Raise it in a release that adds a kind of line or of event. An older reader then asks for a newer Skillgate, and does
 * not call the file damaged.
 */
export const VERSION = 2;

export const Header = z.object({
  format: z.literal(FORMAT),
  version: z.int().min(1).max(VERSION),
  workspaceId: z.string().regex(/^ws_[a-z0-9]{1,32}$/),
  createdAt: Time,
  size: z.int().min(1),
  rootHash: z.string(),
});
export type Header = z.infer<typeof Header>;

/** The partitions that are copied as they are, because they cannot be rebuilt from the log. */
export const CARRIED = ["signing", "deliveries", "erasures"] as const;

const RunId = z.string().regex(/^run_[0-9a-f]{32}$/);
const SortKey = z.string().regex(/^[ -~]{1,512}$/);

const StoredCommit = z.object({
  commandId: z.string(),
  workspaceId: z.string(),
  stream: z.union([z.literal("catalog"), RunId]),
  streamVersion: z.int(),
  catalogVersion: z.int(),
  at: Time,
  actor: z.object({ type: z.string() }),
  events: z.array(z.object({ type: z.string(), schemaVersion: z.int(), data: z.object({}) })).min(1),
}) as unknown as z.ZodType<Commit>;

export const Line = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("item"),
    partition: z.enum(CARRIED),
    sort: SortKey,
    value: z.string(),
    rank: z.number().optional(),
  }),
  z.object({
    type: z.literal("secret"),
    name: z.string().regex(/^(secrets|signing|subscriptions)\/\w[\w.-]*(@\w+)?$/),
    // Null if the secret was left out.
    sealed: z.string().nullable(),
  }),
  // A file, body or definition, in base64.
  z.object({ type: z.literal("blob"), digest: Digest, content: z.string() }),
  // In the ledger's order, with each event's payload text or null.
  z.object({ type: z.literal("commit"), commit: StoredCommit, payloads: z.array(z.string().nullable()).optional() }),
  // A transcript or a saved model loop.
  z.object({ type: z.literal("checkpoint"), runId: RunId, name: SortKey, state: z.string() }),
  // A person's name and address, a claim's value, or the salt of their digests.
  z.object({ type: z.literal("people"), name: SortKey, text: z.string() }),
  // `keyFile` is where the key that encrypts the secrets was during the backup.
  z.object({ type: z.literal("end"), keyFile: z.string().optional(), sha256: z.string() }),
]);
export type Line = z.infer<typeof Line>;
export type LineOf<Type extends Line["type"]> = Extract<Line, { type: Type }>;

/** Escapes U+0085, U+2028 and U+2029, which JSON leaves as they are but some readers take for line ends. */
export function lineOf(value: Header | Line): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value).replace(/[\u0085\u2028\u2029]/g, escaped)}\n`;
}

/** The checksum covers every line except the last, each followed by one line feed. */
export function newChecksum(): Hash {
  return createHash("sha256");
}
