import { CATALOG } from "../../shared/ledger/commit.js";
import type { Entry, Platform } from "../../shared/platform/ports.js";
import { projectApprovals } from "../../shared/projections/approvals.js";
import { projectDue, projectWorking } from "../../shared/projections/due.js";
import { projecting } from "../../shared/projections/projection.js";
import { projectRuns } from "../../shared/projections/runs.js";
import { type Consumer, consume } from "../../shared/store/consumer.js";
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
  await relay(platform.items, workspaceId, streams);
  for (const consumer of consumersOf(platform, workspaceId)) await consume(platform.items, workspaceId, consumer);
}

/** The lists come before the bus, so that a subscriber finds in them what it has just been told of. */
function consumersOf(platform: Platform, workspaceId: string): Consumer[] {
  const lists = projecting(platform.items, workspaceId, "lists", [
    projectRuns,
    projectApprovals,
    projectDue,
    projectWorking,
  ]);
  async function handle(entries: Entry[]): Promise<void> {
    await lists.handle(entries);
    await takeSnapshots(platform, workspaceId, entries);
  }
  return [
    { name: lists.name, handle },
    { name: "bus", handle: (entries) => platform.bus.publish(entries) },
  ];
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
