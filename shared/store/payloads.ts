import { canonical, digestOf } from "../digest.js";
import type { Item, Platform } from "../platform/ports.js";
import type { Payload } from "../runs/events.js";
import type { PayloadPlace } from "../runs/state.js";
import { randomHex } from "./ids.js";
import { commitKey, payloadPrefix, streamOf } from "./layout.js";

/** The salt keeps a short payload from being guessed from its digest, and is erased with it. */
interface Salted {
  salt: string;
  value: Payload;
}

/** By the event's place in its commit: the canonical text of a `Salted`, or the name of the blob that holds it. */
type Aside = Record<string, { text: string } | { blob: string }>;

const LARGEST_BESIDE_COMMIT = 32 * 1024;

export interface Sealed {
  /** For each event, the digest that it carries in its payload's place. */
  digests: (string | undefined)[];
  aside?: string;
}

export async function sealPayloads(
  { blobs }: Platform,
  workspaceId: string,
  runId: string,
  payloads: (Payload | undefined)[],
): Promise<Sealed> {
  const aside: Aside = {};
  const digests: Sealed["digests"] = [];
  for (const [index, value] of payloads.entries()) {
    if (value === undefined) continue;
    const text = canonical({ salt: randomHex(), value } satisfies Salted);
    const digest = digestOf(text);
    digests[index] = digest;
    if (Buffer.byteLength(text) <= LARGEST_BESIDE_COMMIT) {
      aside[index] = { text };
    } else {
      const blob = digest.slice("sha256:".length);
      await blobs.put(payloadPrefix(workspaceId, runId) + blob, Buffer.from(text));
      aside[index] = { blob };
    }
  }
  return { digests, aside: digests.length > 0 ? JSON.stringify(aside) : undefined };
}

/** Undefined where there is none, or it was erased. */
export async function payloadIn({ blobs }: Platform, commit: Item, index: number): Promise<Payload | undefined> {
  const stored = commit.aside === undefined ? undefined : (JSON.parse(commit.aside) as Aside)[index];
  if (!stored) return undefined;
  if ("text" in stored) return (JSON.parse(stored.text) as Salted).value;
  const { workspaceId, stream } = streamOf(commit.partition);
  const bytes = await blobs.get(payloadPrefix(workspaceId, stream) + stored.blob);
  return bytes && (JSON.parse(Buffer.from(bytes).toString()) as Salted).value;
}

export async function readPayload(
  platform: Platform,
  workspaceId: string,
  runId: string,
  { streamVersion, index }: PayloadPlace,
): Promise<Payload | undefined> {
  const commit = await platform.items.get(commitKey(workspaceId, runId, streamVersion));
  return commit && payloadIn(platform, commit, index);
}
