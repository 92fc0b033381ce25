import type { LedgerEvent } from "../contract/events.js";
import { CATALOG } from "../ledger/commit.js";
import { anyOfTypes } from "../ledger/filter.js";
import type { Items, Platform } from "../platform/ports.js";
import { cachedItem } from "../store/cached-item.js";
import {
  cursorKey,
  ledgerPartition,
  partitionOf,
  receiverPath,
  secretPath,
  signingSecretPath,
  WORKSPACES,
} from "../store/layout.js";
import { entryOf } from "../store/ledger.js";
import { scan } from "../store/scan.js";
import { noteLooseSecret } from "../store/secret-values.js";
import { getEvenDamaged } from "./compare-log.js";
import { mendLog } from "./mend-log.js";

/** During a deploy the first release's Lambdas go on writing, each for at most 15 minutes. */
const OVERLAP_MS = 20 * 60 * 1000;
/** The cursor's rank once the upgrade is over. */
const FINISHED = Number.MAX_SAFE_INTEGER;

const ENDS_A_SECRET = anyOfTypes(["secret_deleted", "subscription_deleted", "signing_key_rotated"]);

/**
 * Reads the log of a workspace that the first release made, once. Its commits and batches get their checksums, after
 * they are compared with the ledger's hashes. Secret values that it deleted in the log but left in the store are
 * handed to the sweep. If time runs out, the next call goes on from there.
 */
export async function upgradeWorkspace(platform: Platform, workspaceId: string, timeUp: () => boolean): Promise<void> {
  const { items, now } = platform;
  const key = cursorKey(workspaceId, "checksums");
  // The cursor's value is the time at which the upgrade began.
  let cursor = await cachedItem(items, key);
  if (cursor?.rank === FINISHED) return;
  if (!cursor) {
    if (!(await isFromFirstRelease(items, workspaceId))) return;
    cursor = { ...key, value: String(now()) };
    await items.putIfAbsent(cursor);
  }

  const isLastPass = now() > Number(cursor.value) + OVERLAP_MS;
  for await (const step of mendLog(items, workspaceId, cursor.rank)) {
    const endings = step.flatMap(({ batch }) => batch?.events ?? []).filter((text) => ENDS_A_SECRET.test(text));
    for (const path of endings.flatMap((text) => pathEndedBy(entryOf(text).event) ?? [])) {
      await noteLooseSecret({ id: workspaceId, platform }, path, 0);
    }
    await items.putIfHigher({ ...cursor, rank: step.at(-1)?.first ?? 0 });
    if (timeUp()) return;
  }
  if (isLastPass) await items.putIfHigher({ ...cursor, rank: FINISHED });
}

async function isFromFirstRelease(items: Items, workspaceId: string): Promise<boolean> {
  const first = await getEvenDamaged(items, partitionOf(workspaceId, CATALOG), 1);
  if (first) return first.condition === "unchecked";
  // A workspace that is still being created has no first commit either. One that has lost it has a ledger.
  return (await items.range(ledgerPartition(workspaceId), { limit: 1, evenDamaged: true })).length > 0;
}

/** Whether `upgradeWorkspace` has begun, and has a pass left to make. */
export async function isUpgrading({ items }: Platform, workspaceId: string): Promise<boolean> {
  const cursor = await cachedItem(items, cursorKey(workspaceId, "checksums"));
  return cursor !== undefined && cursor.rank !== FINISHED;
}

/** The embedded host does this before it serves, so it never decides on a commit that it could have checked. */
export async function upgradeAll(platform: Platform): Promise<void> {
  for await (const { sort: workspaceId } of scan(platform.items, WORKSPACES, { evenDamaged: true })) {
    await upgradeWorkspace(platform, workspaceId, () => false);
  }
}

function pathEndedBy({ workspaceId, type, data }: LedgerEvent): string | undefined {
  if (type === "secret_deleted") return secretPath(workspaceId, data.name);
  if (type === "subscription_deleted") return receiverPath(workspaceId, data.subscriptionId);
  return type === "signing_key_rotated" ? signingSecretPath(workspaceId, data.previousKey) : undefined;
}
