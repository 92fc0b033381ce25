import fc from "fast-check";
import { expect, it } from "vitest";
import type { Item } from "../ports.js";
import { Database } from "./database.js";
import { SqliteItems } from "./items.js";

const sortOf = (place: number) => String(place).padStart(4, "0");

const write = fc.record({
  kind: fc.constantFrom("append", "append", "append", "many", "expiring", "put", "raise", "delete", "unmark", "expire"),
  back: fc.nat(4),
});
const step = fc.record({
  writes: fc.array(write, { maxLength: 4 }),
  fails: fc.nat(5).map((chance) => chance === 0),
  read: fc.record({ back: fc.nat(40), span: fc.option(fc.nat(5)), limit: fc.nat(40), reverse: fc.boolean() }),
});

it("answers from memory exactly what the file holds, also after a transaction that failed", async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 25, size: "max" }), async (steps) => {
    const db = new Database(":memory:");
    // The first has its memory cleared before each read, so it answers from the file.
    const file = new SqliteItems(db);
    const forget = db.onRollback;
    const items = new SqliteItems(db);
    let [last, rank] = [50, 0];
    const itemAt = (place: number): Item => ({ partition: "p", sort: sortOf(place), value: `${++rank}`, aside: "a" });
    const append = () => items.putIfAbsent({ ...itemAt(++last), committedAt: 1 });
    const act = {
      append,
      many: () => Promise.all(Array.from({ length: 20 }, append)),
      expiring: () => items.putIfAbsent({ ...itemAt(++last), expiresAt: 1 }),
      put: (item: Item) => items.putIfAbsent(item),
      raise: (item: Item) => items.putIfHigher({ ...item, aside: undefined, rank }),
      delete: (item: Item) => items.delete(item),
      unmark: (item: Item) => items.unmark([item]),
      expire: () => items.expire(2),
    };

    for (const { writes, fails, read } of steps) {
      const writing: Promise<unknown>[] = writes.map(({ kind, back }) => act[kind](itemAt(last + 1 - back)));
      if (fails) writing.push(db.write(() => db.prepare("not SQL")));
      await Promise.allSettled(writing);

      const from = last - read.back;
      const before = read.span === null ? undefined : sortOf(from + read.span);
      const range = { after: sortOf(from), before, limit: read.limit + 1, reverse: read.reverse };
      for (const asked of [range, { limit: 2, reverse: true }]) {
        forget();
        expect(await items.range("p", asked)).toEqual(await file.range("p", asked));
      }
      for (const key of [itemAt(last), itemAt(from)]) expect(await items.get(key)).toEqual(await file.get(key));
    }
    db.close();
  });
  await fc.assert(property, { seed: 19, numRuns: 150 });
});
