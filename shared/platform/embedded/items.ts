import { EventEmitter } from "node:events";
import { setImmediate } from "node:timers/promises";
import { checked, checksumToStore } from "../checksum.js";
import type { Item, ItemKey, Items, Range } from "../ports.js";
import type { Database, Statement } from "./database.js";
import { Slots } from "./slots.js";
import { Tails } from "./tails.js";

const COLUMNS = "sort, value, slot, rank, expiresAt, checksum";
const INSERT = `INSERT INTO items (partition, ${COLUMNS}, committedAt) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
const RANGE = `SELECT ${COLUMNS} FROM items WHERE partition = ? AND sort > ? AND sort < ? ORDER BY sort`;
/** After every sort key, which is ASCII. */
const LAST = "\u0080";
const MARKED_A_PAGE = 500;

/** An array, which the driver makes much faster than an object. */
type Row = [
  sort: string,
  value: string,
  slot: number | null,
  rank: number | null,
  expiresAt: number | null,
  checksum: number | null,
];

export class SqliteItems implements Items {
  /** Told of each commit once it is durable, as a DynamoDB stream is. */
  onCommit: (commit: Item) => void = () => {};
  /** Told of each item that is written or deleted, even if its transaction then fails. */
  onChange: (partition: string) => void = () => {};

  readonly #slots: Slots;
  readonly #tails = new Tails();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #sql: Record<
    "insert" | "raise" | "get" | "up" | "down" | "delete" | "expire" | "marked" | "unmark",
    Statement
  >;

  constructor(private readonly db: Database) {
    this.#slots = new Slots(db);
    db.onRollback = (): void => this.#tails.clear();
    this.#sql = {
      insert: db.prepare(`${INSERT} ON CONFLICT DO NOTHING`),
      raise: db.prepare(
        `${INSERT} ON CONFLICT DO UPDATE SET value = excluded.value, slot = excluded.slot, rank = excluded.rank,
         expiresAt = excluded.expiresAt, checksum = excluded.checksum WHERE excluded.rank > coalesce(items.rank, 0)`,
      ),
      get: db.prepare(`SELECT ${COLUMNS} FROM items WHERE partition = ? AND sort = ?`),
      // The cast keeps SQLite from planning the statement again for each limit that is bound.
      up: db.prepare(`${RANGE} LIMIT CAST(? AS INTEGER)`),
      down: db.prepare(`${RANGE} DESC LIMIT CAST(? AS INTEGER)`),
      delete: db.prepare("DELETE FROM items WHERE partition = ? AND sort = ?"),
      expire: db.prepare("DELETE FROM items WHERE expiresAt <= ?"),
      marked: db.prepare(
        `SELECT partition, sort, committedAt, rowid FROM items INDEXED BY recent
         WHERE committedAt IS NOT NULL AND (committedAt, rowid) < (?, ?)
         ORDER BY committedAt DESC, rowid DESC LIMIT ${MARKED_A_PAGE}`,
      ),
      unmark: db.prepare("UPDATE items SET committedAt = NULL WHERE partition = ? AND sort = ?"),
    };
    for (const statement of Object.values(this.#sql)) statement.setReturnArrays(true);
  }

  async putIfAbsent(item: Item): Promise<Item | undefined> {
    const taken = await this.db.write(() => {
      if (!this.#put(this.#sql.insert, item)) return this.#stored(item);
      this.#tails.added(item);
      return undefined;
    });
    // Checked outside the transaction, so that a damaged item does not fail the other writes that share it.
    if (taken) return checked(taken.item, taken.checksum);
    this.#changes.emit(item.partition);
    if (item.committedAt !== undefined) this.onCommit(item);
    return undefined;
  }

  async putIfHigher(item: Item & { rank: number }): Promise<void> {
    await this.db.write(() => {
      this.#tails.dropUpTo(item);
      this.#put(this.#sql.raise, item);
    });
    this.#changes.emit(item.partition);
  }

  async get(key: ItemKey): Promise<Item | undefined> {
    const recent = this.#tails.get(key);
    if (recent) return recent;
    const found = this.#stored(key);
    return found && checked(found.item, found.checksum);
  }

  async range(partition: string, range: Range): Promise<Item[]> {
    const { after = "", before = LAST, limit, reverse = false, evenDamaged } = range;
    const recent = this.#tails.range(partition, { after, before, limit, reverse });
    if (recent) return recent;
    const rows = (reverse ? this.#sql.down : this.#sql.up).all(partition, after, before, limit) as Row[];
    const reachedEnd = !reverse && before === LAST && rows.length < limit;
    if (reachedEnd) this.#tails.endsAt({ partition, sort: rows.at(-1)?.[0] ?? after });
    return rows.map((row) => checked(this.#itemOf(partition, row), row[5] ?? undefined, evenDamaged));
  }

  async delete(key: ItemKey): Promise<void> {
    await this.db.write(() => {
      this.#tails.dropUpTo(key);
      this.#change(this.#sql.delete, key.partition, key.sort);
    });
  }

  async *markedCommits(): AsyncGenerator<ItemKey[]> {
    for (let before = [Number.MAX_SAFE_INTEGER, 0]; ; ) {
      const rows = this.#sql.marked.all(...before) as [string, string, committedAt: number, rowid: number][];
      const last = rows.at(-1);
      if (!last) return;
      before = [last[2], last[3]];
      yield rows.map(([partition, sort]) => ({ partition, sort }));
      // Requests are served between pages, since a folder from the first release has a mark on every commit.
      await setImmediate();
    }
  }

  async unmark(commits: ItemKey[]): Promise<void> {
    await this.db.write(() => {
      for (const { partition, sort } of commits) this.#sql.unmark.run(partition, sort);
    });
    // The relay has finished with these, so they need no longer be in memory.
    for (const commit of commits) this.#tails.dropUpTo(commit);
  }

  watch(partition: string, milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        this.#changes.off(partition, done);
        resolve();
      };
      const timer = setTimeout(done, milliseconds);
      this.#changes.on(partition, done);
    });
  }

  /** Every partition, in order. Only this host can list them. */
  *partitions(): Generator<string> {
    const next = this.db.prepare("SELECT min(partition) AS name FROM items WHERE partition > ?");
    const after = (last: string): string | null => (next.get(last) as { name: string | null }).name;
    for (let name = after(""); name !== null; name = after(name)) yield name;
  }

  scrub(): Promise<void> {
    return this.db.emptyLog();
  }

  /** Deletes expired items, as DynamoDB's time to live does. */
  async expire(now: number): Promise<void> {
    await this.db.write(() => this.#sql.expire.run(now));
  }

  #put(statement: Statement, item: Item): boolean {
    const { partition, sort, value, aside, rank = null, expiresAt = null, committedAt = null } = item;
    const checksum = checksumToStore(item) ?? null;
    return this.#slots.store(aside === undefined ? undefined : Buffer.from(aside), (slot) =>
      this.#change(statement, partition, sort, value, slot, rank, expiresAt, checksum, committedAt),
    );
  }

  /** Whether the statement changed a row. */
  #change(statement: Statement, partition: string, ...values: (string | number | null)[]): boolean {
    const hasChanged = statement.run(partition, ...values).changes > 0;
    if (hasChanged) this.onChange(partition);
    return hasChanged;
  }

  #stored({ partition, sort }: ItemKey): { item: Item; checksum?: number } | undefined {
    const row = this.#sql.get.get(partition, sort) as Row | undefined;
    return row && { item: this.#itemOf(partition, row), checksum: row[5] ?? undefined };
  }

  #itemOf(partition: string, [sort, value, slot, rank, expiresAt]: Row): Item {
    const item: Item = { partition, sort, value };
    if (slot !== null) item.aside = this.#slots.read(slot).toString();
    if (rank !== null) item.rank = rank;
    if (expiresAt !== null) item.expiresAt = expiresAt;
    return item;
  }
}
