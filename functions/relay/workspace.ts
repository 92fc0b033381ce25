import { CATALOG } from "../../shared/ledger/commit.js";
import { wakeDeliverers } from "../../shared/operations/deliveries.js";
import type { Entry, Platform } from "../../shared/platform/ports.js";
import { projectApprovals } from "../../shared/projections/approvals.js";
import { projectDue, projectWorking } from "../../shared/projections/due.js";
import { projecting } from "../../shared/projections/projection.js";
import { projectRuns } from "../../shared/projections/runs.js";
import { projectSubscriptions } from "../../shared/projections/subscriptions.js";
import { countUsage, projectUsed } from "../../shared/projections/usage.js";
import { consume } from "../../shared/store/consumer.js";
import { relay } from "../../shared/store/relay.js";
import { SNAPSHOT_EVERY, writeSnapshot } from "../../shared/store/snapshots.js";
import { storeOf } from "../../shared/store/store.js";
import type { Streams } from "../../shared/store/streams.js";

/** Commits to the ledger, then the ledger to each consumer. */
export async function relayWorkspace(
  platform: Platform,
  workspaceId: string,
  streams: Iterable<string>,
): Promise<void> {
  const { items, bus } = platform;
  await relay(items, workspaceId, streams);
  // The lists come first, so that a subscriber finds in them what it has just been told of.
  await projectWorkspace(platform, workspaceId);
  const announced = await Promise.allSettled([
    consume(items, workspaceId, { name: "bus", mayWant: bus.mayWant?.bind(bus), handle: bus.publish.bind(bus) }),
    wakeDeliverers(platform, workspaceId),
  ]);
  for (const outcome of announced) if (outcome.status === "rejected") throw outcome.reason;
}

const PROJECTIONS = [projectRuns, projectApprovals, projectDue, projectWorking, projectSubscriptions, projectUsed];

/** Brings every list, the usage and the snapshots up to the end of the ledger, from one cursor. It announces nothing. */
export async function projectWorkspace(platform: Platform, workspaceId: string): Promise<void> {
  const { items } = platform;
  const lists = projecting(items, workspaceId, "lists", PROJECTIONS);
  async function handle(entries: Entry[]): Promise<void> {
    await Promise.all([lists.handle(entries), countUsage(items, workspaceId, entries)]);
    await takeSnapshots(platform, workspaceId, entries);
  }
  await consume(items, workspaceId, { name: lists.name, handle });
}

async function takeSnapshots(platform: Platform, workspaceId: string, entries: Entry[]): Promise<void> {
  const { catalogs, runs } = storeOf(platform);
  const save = async <State, Event>(streams: Streams<State, Event>, name: string): Promise<void> =>
    writeSnapshot(platform, streams.fold, await streams.read(workspaceId, name));
  const due = entries.filter(({ event }) => event.streamVersion % SNAPSHOT_EVERY === 0);
  for (const name of new Set(due.map(({ event }) => event.stream))) {
    await (name === CATALOG ? save(catalogs, name) : save(runs, name));
  }
}
