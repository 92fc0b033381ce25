import fc from "fast-check";
import { expect, it } from "vitest";
import { readBack, readOn } from "./read-back.js";

/** Pages as the API does: forward, ending at the limit or after 50,000 events. */
function logOf(head: number, matches: (position: number) => boolean) {
  const log = {
    sent: 0,
    async list({ after = 0, limit = 50 }: any) {
      const data: any[] = [];
      let nextAfter = after;
      while (nextAfter < head && data.length < limit && nextAfter - after < 50_000) {
        if (matches(++nextAfter)) data.push({ position: nextAfter });
      }
      log.sent += data.length;
      return { data, nextAfter, head };
    },
  };
  return log;
}

it("gives every match once, newest first, however the matches lie", async () => {
  const shape = fc.tuple(fc.nat(3000), fc.integer({ min: 1, max: 400 }), fc.nat(3000));
  await fc.assert(
    fc.asyncProperty(shape, async ([head, every, last]) => {
      const matches = (position: number) => position <= last && position % every === 0;
      const log = logOf(head, matches);
      const seen: number[] = [];
      let position: number | undefined;
      do {
        const stretch = await readBack(log, {}, position);
        seen.push(...stretch.events.map((event) => event.position));
        position = stretch.after;
      } while (position > 0);
      expect(seen).toEqual(Array.from({ length: head }, (_, index) => head - index).filter(matches));
    }),
    { seed: 7 },
  );
});

it("reads only the end of a long log", async () => {
  const log = logOf(5_000_000, () => true);
  const { events } = await readBack(log, {});
  expect([events[0]?.position, events.length, log.sent]).toEqual([5_000_000, 50, 51]);
});

it("stops a search that finds nothing, and says how far it came", async () => {
  const { events, after } = await readBack(
    logOf(5_000_000, () => false),
    {},
    5_000_000,
  );
  expect(events).toEqual([]);
  expect(after).toBeGreaterThan(4_800_000);
  expect(after).toBeLessThan(4_900_000);
});

it.each([1, 180, 390, 100_000])("follows %i new events, and leaves no gap before the older ones", async (added) => {
  const log = logOf(1000 + added, () => true);
  const { events, after, upTo } = await readOn(log, {}, await readBack(log, {}, 1000));
  expect(events.map((event) => event.position)).toEqual(Array.from({ length: upTo - after }, (_, at) => upTo - at));
  expect(upTo).toBe(added === 390 ? 1200 : 1000 + added);
  expect(events.length).toBeLessThanOrEqual(200);
});
