import { EventEmitter } from "node:events";
import type { Item, ItemKey, Items, Range } from "../ports.js";
import type { Database, Statement } from "./database.js";
import { Slots } from "./slots.js";

const COLUMNS = "sort, value, slot, rank, expiresAt";
const INSERT = `INSERT INTO items (partition, ${COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)`;
const RANGE = `SELECT ${COLUMNS} FROM items WHERE partition = ? AND sort > ? AND sort < ? ORDER BY sort`;
/** After every sort key, which is ASCII. */
const LAST = "\u0080";

interface Row {
  sort: string;
  value: string;
  slot: number | null;
  rank: number | null;
  expiresAt: number | null;
}

export class SqliteItems implements Items {
  /** Told of each commit's partition once it is durable, as a DynamoDB stream is. */
  onCommit: (partition: string) => void = () => {};

  readonly #slots: Slots;
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #sql: Record<"insert" | "raise" | "get" | "up" | "down" | "delete" | "mark" | "recent", Statement>;

  constructor(private readonly db: Database) {
    this.#slots = new Slots(db);
    this.#sql = {
      insert: db.prepare(`${INSERT} ON CONFLICT DO NOTHING`),
      raise: db.prepare(
        `${INSERT} ON CONFLICT DO UPDATE SET value = excluded.value, slot = excluded.slot, rank = excluded.rank,
         expiresAt = excluded.expiresAt WHERE excluded.rank > coalesce(items.rank, 0)`,
      ),
      get: db.prepare(`SELECT ${COLUMNS} FROM items WHERE partition = ? AND sort = ?`),
      // The cast keeps SQLite from planning the statement again for each limit that is bound.
      up: db.prepare(`${RANGE} LIMIT CAST(? AS INTEGER)`),
      down: db.prepare(`${RANGE} DESC LIMIT CAST(? AS INTEGER)`),
      delete: db.prepare("DELETE FROM items WHERE partition = ? AND sort = ?"),
      mark: db.prepare("INSERT INTO recent VALUES (?, ?) ON CONFLICT DO NOTHING"),
      recent: db.prepare("SELECT DISTINCT partition FROM recent WHERE committedAt BETWEEN ? AND ?"),
    };
  }

  async putIfAbsent(item: Item): Promise<Item | undefined> {
    const taken = await this.db.write(() => {
      if (!this.#put(this.#sql.insert, item)) return this.#get(item);
      if (item.committedAt !== undefined) this.#sql.mark.run(item.committedAt, item.partition);
      return undefined;
    });
    if (taken) return taken;
    this.#changes.emit(item.partition);
    if (item.committedAt !== undefined) this.onCommit(item.partition);
    return undefined;
  }

  async putIfHigher(item: Item & { rank: number }): Promise<void> {
    await this.db.write(() => this.#put(this.#sql.raise, item));
    this.#changes.emit(item.partition);
  }

  async get(key: ItemKey): Promise<Item | undefined> {
    return this.#get(key);
  }

  async range(partition: string, { after = "", before = LAST, limit, reverse }: Range): Promise<Item[]> {
    const rows = (reverse ? this.#sql.down : this.#sql.up).all(partition, after, before, limit) as Row[];
    return rows.map((row) => this.#itemOf(partition, row));
  }

  async delete({ partition, sort }: ItemKey): Promise<void> {
    await this.db.write(() => this.#sql.delete.run(partition, sort));
  }

  async recent(from: number, to: number): Promise<string[]> {
    return (this.#sql.recent.all(from, to) as { partition: string }[]).map(({ partition }) => partition);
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

  scrub(): Promise<void> {
    return this.db.emptyLog();
  }

  /** What DynamoDB's time to live does. Commits before `sweptUntil` are relayed, so their marks may go too. */
  async expire(now: number, sweptUntil: number): Promise<void> {
    await this.db.write(() => {
      this.db.prepare("DELETE FROM items WHERE expiresAt <= ?").run(now);
      this.db.prepare("DELETE FROM recent WHERE committedAt < ?").run(sweptUntil);
    });
  }

  #put(statement: Statement, { partition, sort, value, aside, rank, expiresAt }: Item): boolean {
    return this.#slots.store(
      aside === undefined ? undefined : Buffer.from(aside),
      (slot) => statement.run(partition, sort, value, slot, rank ?? null, expiresAt ?? null).changes > 0,
    );
  }

  #get({ partition, sort }: ItemKey): Item | undefined {
    const row = this.#sql.get.get(partition, sort) as Row | undefined;
    return row && this.#itemOf(partition, row);
  }

  #itemOf(partition: string, { sort, value, slot, rank, expiresAt }: Row): Item {
    const item: Item = { partition, sort, value };
    if (slot !== null) item.aside = this.#slots.read(slot).toString();
    if (rank !== null) item.rank = rank;
    if (expiresAt !== null) item.expiresAt = expiresAt;
    return item;
  }
}
