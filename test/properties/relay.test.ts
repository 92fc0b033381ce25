import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { expect, it } from "vitest";
import { type Commit, eventsOf } from "../../shared/ledger/commit.js";
import { rootHash } from "../../shared/ledger/merkle.js";
import type { Entry, Items } from "../../shared/platform/ports.js";
import { consume } from "../../shared/store/consumer.js";
import { commitKey } from "../../shared/store/layout.js";
import { batchesAfter } from "../../shared/store/ledger.js";
import { relay } from "../../shared/store/relay.js";
import { memoryPlatform } from "../support/memory.js";
import { treeHash } from "../support/tree-hash.js";

const WORKSPACE = "ws_test";
const STREAMS = ["catalog", "run_a", "run_b", "run_c"];

class Crash extends Error {}

/** Appends commits as commands do: a run's commit names the catalog's version of that moment. */
function writer(items: Items) {
  const written: Commit[] = [];
  const versions: Record<string, number> = { catalog: 0 };
  async function write(stream: string, events = 1, bytes = 0) {
    const streamVersion = (versions[stream] ?? 0) + 1;
    versions[stream] = streamVersion;
    const commit: Commit = {
      commandId: `${stream}-${streamVersion}`,
      workspaceId: WORKSPACE,
      stream,
      streamVersion,
      catalogVersion: versions.catalog!,
      at: "2030-01-01T00:00:00.000Z",
      actor: { type: "system" },
      events: Array(events).fill({ type: "happened", schemaVersion: 1, data: { text: "x".repeat(bytes) } }),
    };
    written.push(commit);
    await items.putIfAbsent({ ...commitKey(WORKSPACE, stream, streamVersion), value: JSON.stringify(commit) });
  }
  return { written, write };
}

/** Holds every store operation of every relay until the test lets it through, or fails it before or after its effect. */
function heldBack(items: Items) {
  const waiting: { owner: number; release(crash?: "before" | "after"): Promise<void> }[] = [];
  const itemsFor = (owner: number) =>
    new Proxy(items, {
      get:
        (_, method: keyof Items) =>
        (...input: unknown[]) =>
          new Promise((resolve, reject) => {
            const release = async (crash?: "before" | "after") => {
              const result = crash === "before" ? undefined : await (items[method] as any)(...input);
              if (crash) reject(new Crash());
              else resolve(result);
            };
            waiting.push({ owner, release });
          }),
    });
  return { waiting, itemsFor };
}

async function expectLedgerOf(items: Items, written: Commit[]) {
  const texts: string[] = [];
  for await (const batch of batchesAfter(items, WORKSPACE, 0)) {
    texts.push(...batch.events);
    expect(batch.frontier.size).toBe(texts.length);
    expect(rootHash(batch.frontier).toString("hex")).toBe(treeHash(texts).toString("hex"));
  }
  const events = texts.map((text) => JSON.parse(text));
  expect(events.map(({ position }) => position)).toEqual(events.map((_, index) => index + 1));
  for (const name of new Set([...written, ...events].map(({ stream }) => stream))) {
    const ids = (list: { id: string; stream: string }[]) => list.filter((e) => e.stream === name).map(({ id }) => id);
    expect(ids(events)).toEqual(ids(written.flatMap(eventsOf)));
  }
  const endOf = new Map(events.filter((e) => e.stream === "catalog").map((e) => [e.streamVersion, e.position]));
  const early = events.filter((e) => e.stream !== "catalog" && e.position < (endOf.get(e.catalogVersion) ?? 0));
  expect(early.map(({ id }) => id)).toEqual([]);
}

// The largest commits fill a batch in three, so batches are cut too.
const commit = fc.tuple(fc.constantFrom(...STREAMS), fc.integer({ min: 1, max: 3 }), fc.constantFrom(0, 0, 20_000));
const commits = fc.array(commit, { minLength: 1, maxLength: 16, size: "max" });
const dice = fc.infiniteStream(fc.noBias(fc.nat(9999)));

it.each([
  { relays: "race", crashesInAThousand: 0 },
  { relays: "race and crash", crashesInAThousand: 50 },
])("gives each event one position, in order, while relays $relays", async ({ crashesInAThousand }) => {
  let crashes = 0;
  const property = fc.asyncProperty(commits, dice, async (toWrite, rolls) => {
    const roll = (sides: number) => rolls.next().value % sides;
    const { platform, close } = memoryPlatform();
    const { items } = platform;
    const { written, write } = writer(items);
    const { waiting, itemsFor } = heldBack(items);
    const relays: Promise<unknown>[] = [];
    const left = [...toWrite];
    let favourite = 0;

    while (left.length > 0 || waiting.length > 0) {
      if (left.length > 0 && (waiting.length === 0 || roll(6) === 0)) {
        const next = left.shift()!;
        await write(...next);
        // Each commit wakes a relay of its own, which may have been told of other streams too.
        const woken = [next[0], ...STREAMS.filter(() => roll(2) === 0)];
        relays.push(relay(itemsFor(relays.length), WORKSPACE, woken).catch((error) => error));
      } else {
        // One relay often runs on for a while, so that the others fall whole batches behind.
        const own = roll(3) > 0 ? waiting.findIndex(({ owner }) => owner === favourite) : -1;
        const [operation] = waiting.splice(own < 0 ? roll(waiting.length) : own, 1);
        favourite = operation!.owner;
        await operation!.release(roll(1000) < crashesInAThousand ? (roll(2) ? "before" : "after") : undefined);
      }
      await tick();
    }

    const errors = (await Promise.all(relays)).filter(Boolean);
    expect(errors.filter((error) => !(error instanceof Crash))).toEqual([]);
    crashes += errors.length;
    // Only a crash leaves anything for the sweep.
    if (errors.length > 0) await relay(items, WORKSPACE, STREAMS);
    await expectLedgerOf(items, written);
    close();
  });
  await fc.assert(property, { seed: 9162, numRuns: 150 });
  expect(crashes > 0).toBe(crashesInAThousand > 0);
});

it("works off a backlog of more commits and streams than one round reads", async () => {
  const { items } = memoryPlatform().platform;
  const { written, write } = writer(items);
  const runs = Array.from({ length: 130 }, (_, index) => `run_${index}`);
  for (let count = 0; count < 250; count++) await write("catalog");
  for (let count = 0; count < 250; count++) await write("run_0");
  for (const run of runs) await write(run);
  await Promise.all([relay(items, WORKSPACE, runs), relay(items, WORKSPACE, runs.toReversed())]);
  await expectLedgerOf(items, written);
});

it("hands a consumer again what it failed on, and nothing that it has finished", async () => {
  const { items } = memoryPlatform().platform;
  const { write } = writer(items);
  const handled: number[] = [];
  const pass = async (fail: boolean) => {
    await write("catalog", 2);
    await relay(items, WORKSPACE, []);
    await consume(items, WORKSPACE, {
      name: "reader",
      async handle(entries) {
        handled.push(...entries.map(({ event }) => event.position));
        if (fail) throw new Crash();
      },
    });
  };
  await pass(false);
  await expect(pass(true)).rejects.toThrow(Crash);
  await pass(false);
  expect(handled).toEqual([1, 2, 3, 4, 3, 4, 5, 6]);
});

it("moves a consumer's cursor past what it does not want", async () => {
  const { items } = memoryPlatform().platform;
  const { write } = writer(items);
  const steps: number[][] = [];
  const reader = {
    name: "reader",
    mayWant: (text: string) => text.includes("run_a"),
    handle: async (entries: Entry[]) => void steps.push(entries.map(({ event }) => event.position)),
  };
  for (const stream of ["run_a", "run_b", "run_a", "run_b"]) {
    await write(stream, 2);
    await relay(items, WORKSPACE, [stream]);
    await consume(items, WORKSPACE, reader);
  }
  await consume(items, WORKSPACE, reader);
  expect(steps).toEqual([[1, 2], [], [5, 6], []]);
});
