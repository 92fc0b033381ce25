import pLimit from "p-limit";
import type { Actor, Page } from "../../../contract/common.js";
import type { Install, InstalledSkill } from "../../../contract/installs.js";
import { decodeCursor, encodeCursor } from "../../../kernel/cursors.js";
import { LIMITS } from "../../../kernel/limits.js";
import { jsonBytes } from "../../../kernel/page-size.js";
import type { ItemKey } from "../../../platform/ports.js";
import { cachedItem } from "../../../store/cached-item.js";
import { partitionOf } from "../../../store/layout.js";
import { scan } from "../../../store/scan.js";
import type { Workspace } from "../../../store/workspace.js";
import {
  filtered,
  type InstallFilter,
  installView,
  requireReporter,
  type StoredInstall,
  storedSkill,
} from "../installs.js";
import { markInstalled } from "./ever-installed.js";

// These keys are permanent.

function installKey({ id }: Workspace, installId: string): ItemKey {
  return { partition: partitionOf(id, "installs"), sort: installId };
}

/** One small item for each install of a person or key, oldest first, by which they are counted. */
function ownKey({ id }: Workspace, install: StoredInstall): ItemKey {
  const { personId, keyId = "" } = install.actor;
  return { partition: partitionOf(id, "installs", personId ?? keyId), sort: `${install.createdAt}#${install.id}` };
}

/** With a filter that matches little, stop after reading this much, and return a short page with a cursor. */
const MOST_BYTES_SCANNED = 16_000_000;
const ITEMS_A_READ = 25;

export async function findInstall(workspace: Workspace, id: string): Promise<StoredInstall | undefined> {
  const item = await cachedItem(workspace.platform.items, installKey(workspace, id));
  return item && (JSON.parse(item.value) as StoredInstall);
}

export async function reportInstall(
  workspace: Workspace,
  report: { id: string; agentId: string; actor: Actor; skills: InstalledSkill[] },
): Promise<Install> {
  const { items } = workspace.platform;
  const key = installKey(workspace, report.id);
  const now = workspace.now();
  const install: StoredInstall = { ...report, skills: report.skills.map(storedSkill), createdAt: now, syncedAt: now };
  const earlier =
    (await cachedItem(items, key)) ?? (await items.putIfAbsent({ ...key, value: JSON.stringify(install), rank: 1 }));
  const before = earlier && (JSON.parse(earlier.value) as StoredInstall);
  if (before) {
    requireReporter(before, report.actor);
    const value = JSON.stringify({ ...install, createdAt: before.createdAt });
    await items.putIfHigher({ ...key, value, rank: (earlier.rank ?? 0) + 1 });
  }
  // The first report may have crashed before the steps below, so the second report repeats them.
  const isNew = (earlier?.rank ?? 1) === 1;
  if (isNew) await countAndTrim(workspace, before ?? install);
  const held = new Set(isNew ? [] : before?.skills.map(([skillId]) => skillId));
  await markInstalled(
    workspace,
    report.skills.map(({ skillId }) => skillId).filter((skillId) => !held.has(skillId)),
  );
  return installView(workspace.catalog, install);
}

/**
 * A CI job makes a new folder on each run, so past the limit the oldest installs are forgotten, not the new one refused.
 * A folder that is still in use comes back with its next sync.
 */
async function countAndTrim(workspace: Workspace, install: StoredInstall): Promise<void> {
  const { items } = workspace.platform;
  const key = ownKey(workspace, install);
  await items.putIfAbsent({ ...key, value: "" });
  const range = { limit: LIMITS.installsPerKey + ITEMS_A_READ, reverse: true, evenDamaged: true };
  const surplus = (await items.range(key.partition, range)).slice(LIMITS.installsPerKey);
  await pLimit(4).map(surplus, async ({ partition, sort }) => {
    const oldest = await findInstall(workspace, sort.slice(sort.indexOf("#") + 1));
    if (oldest && ownKey(workspace, oldest).sort === sort) await items.delete(installKey(workspace, oldest.id));
    await items.delete({ partition, sort });
  });
}

export async function forgetInstall(workspace: Workspace, install: StoredInstall): Promise<void> {
  await workspace.platform.items.delete(installKey(workspace, install.id));
  await workspace.platform.items.delete(ownKey(workspace, install));
}

/** In the order of their ids. */
export async function listInstalls(
  workspace: Workspace,
  { limit, cursor }: { limit: number; cursor?: string },
  filter: InstallFilter,
): Promise<Page<Install>> {
  const { items } = workspace.platform;
  let after = decodeCursor(cursor, /^[\w-]{1,64}$/);
  const data: Install[] = [];
  let [scanned, sent] = [0, 0];
  const range = { after, limit: ITEMS_A_READ, evenDamaged: true };
  for await (const item of scan(items, installKey(workspace, "").partition, range)) {
    if (item.condition === "damaged") {
      await cachedItem(items, item);
      continue;
    }
    const entry = filtered(installView(workspace.catalog, JSON.parse(item.value) as StoredInstall), filter);
    scanned += item.value.length;
    sent += entry ? jsonBytes(entry) : 0;
    if (scanned > MOST_BYTES_SCANNED || (entry && (data.length === limit || sent > LIMITS.pageBytes))) {
      return { data, nextCursor: encodeCursor(after ?? null) };
    }
    if (entry) data.push(entry);
    after = item.sort;
  }
  return { data, nextCursor: null };
}
