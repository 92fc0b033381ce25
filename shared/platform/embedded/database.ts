import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import { FolderInUse, StoreUnavailable } from "../errors.js";

export type Statement = StatementSyncInstance;

const FREE_OLD_SLOT = `WHEN old.slot IS NOT NULL
  BEGIN INSERT INTO free_slots SELECT length(content), id FROM slots WHERE id = old.slot; END`;

const SCHEMA = `
  CREATE TABLE items (
    partition TEXT NOT NULL, sort TEXT NOT NULL, value TEXT NOT NULL, slot INTEGER, rank INTEGER, expiresAt INTEGER,
    committedAt INTEGER, UNIQUE (partition, sort)
  ) STRICT;
  CREATE INDEX expiring ON items (expiresAt) WHERE expiresAt IS NOT NULL;
  CREATE INDEX recent ON items (committedAt) WHERE committedAt IS NOT NULL;
  CREATE TABLE blobs (key TEXT NOT NULL UNIQUE, content BLOB NOT NULL, slot INTEGER) STRICT;
  CREATE TABLE slots (id INTEGER PRIMARY KEY, content BLOB NOT NULL) STRICT;
  CREATE TABLE free_slots (size INTEGER NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (size, id)) STRICT, WITHOUT ROWID;
  CREATE TRIGGER slot_freed AFTER INSERT ON free_slots
    BEGIN UPDATE slots SET content = zeroblob(new.size) WHERE id = new.id; END;
  CREATE TRIGGER item_replaced AFTER UPDATE ON items ${FREE_OLD_SLOT};
  CREATE TRIGGER item_deleted AFTER DELETE ON items ${FREE_OLD_SLOT};
  CREATE TRIGGER blob_deleted AFTER DELETE ON blobs ${FREE_OLD_SLOT};
  CREATE TABLE secrets (name TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;
`;

/** Each step takes the file to the next format, starting from an empty file, which has format 0. */
const MIGRATIONS = [
  SCHEMA,
  // Format 1 freed an item's slot on any update of its row, so an edit by hand left the slot both free and in use.
  `ALTER TABLE items ADD COLUMN checksum INTEGER;
   DELETE FROM free_slots WHERE id IN (SELECT slot FROM items);
   DROP TRIGGER item_replaced;
   CREATE TRIGGER item_replaced AFTER UPDATE OF slot ON items ${FREE_OLD_SLOT}`,
];

/** The layout of the file. A newer one is refused rather than misread. */
const FORMAT = MIGRATIONS.length;

export interface DatabaseOptions {
  /** Runs once the file is locked, and before anything in it changes. It throws to refuse the file. */
  vet?(db: Database, format: number): void;
  /** Leaves the file as it is, in its own format. Nothing may then be written. */
  readOnly?: boolean;
}

const SQLITE_BUSY = 5;

interface Write {
  work(): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** One SQLite file, owned by this process. Writes that arrive together share a transaction, and so one fsync. */
export class Database {
  /** Told when a transaction has failed, before anything else can read. */
  onRollback: () => void = () => {};

  readonly #db: DatabaseSyncInstance;
  #waiting: Write[] = [];

  constructor(path: string, options: DatabaseOptions = {}) {
    this.#db = new DatabaseSync(path);
    try {
      this.#setUp(path, options);
    } catch (cause) {
      this.#abandon();
      if ((cause as { errcode?: number }).errcode !== SQLITE_BUSY) throw cause;
      throw new FolderInUse(path, { cause });
    }
  }

  prepare(sql: string): Statement {
    return this.#db.prepare(sql);
  }

  /**
   * Resolves after the fsync. The transaction runs synchronously, so no read can see a write that is not yet durable.
   */
  write<T>(work: () => T): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.#waiting.push({ work, resolve, reject }) === 1) setImmediate(() => this.#flush());
    });
  }

  /** Checkpoints and truncates the write-ahead log, which would otherwise keep copies of erased pages. */
  async emptyLog(): Promise<void> {
    this.#flush();
    try {
      this.#db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    } catch (cause) {
      throw new StoreUnavailable("SQLite could not empty its log", { cause });
    }
  }

  faults(): string[] {
    const rows = this.#db.prepare("PRAGMA integrity_check(20)").all() as { integrity_check: string }[];
    return rows.map((row) => row.integrity_check).filter((text) => text !== "ok");
  }

  close(): void {
    this.#flush();
    if (this.#db.isTransaction) this.#db.exec("ROLLBACK");
    // The driver keeps the connection open until its statements are garbage-collected, so remove the write-ahead log
    // and release the lock explicitly. SQLite drops the lock at the next read, hence `user_version`.
    this.#db.exec("PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; PRAGMA user_version;");
    this.#db.close();
  }

  /** Lets go of a file that could not be opened, and may be too damaged to close properly. */
  #abandon(): void {
    try {
      this.close();
    } catch {
      this.#db.close();
    }
  }

  #setUp(path: string, { vet, readOnly }: DatabaseOptions): void {
    // The exclusive lock is the operating system's, so it also ends with a process that is killed.
    this.#db.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
    const { user_version: format } = this.#db.prepare("PRAGMA user_version").get() as { user_version: number };
    if (format > FORMAT) throw new Error(`${path} has format ${format}, which needs a newer Skillgate.`);
    vet?.(this, format);
    const migration = format < FORMAT ? [...MIGRATIONS.slice(format), `PRAGMA user_version = ${FORMAT}`].join(";") : "";
    if (readOnly) {
      // The transaction stays open, and closing rolls it back.
      this.#db.exec(migration);
      return;
    }

    this.#db.exec("ROLLBACK; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;");
    // Overwrite deleted data, and keep temporary data in memory, so that erased payloads leave no trace on disk.
    this.#db.exec("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;");
    this.#db.exec("PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 8000;");
    this.#db.exec(`BEGIN IMMEDIATE; ${migration}; COMMIT`);
  }

  #flush(): void {
    const writes = this.#waiting;
    if (writes.length === 0) return;
    this.#waiting = [];
    try {
      this.#db.exec("BEGIN IMMEDIATE");
      const results = writes.map(({ work }) => work());
      this.#db.exec("COMMIT");
      for (const [index, { resolve }] of writes.entries()) resolve(results[index]);
    } catch (error) {
      this.onRollback();
      for (const { reject } of writes) reject(new StoreUnavailable("SQLite could not write", { cause: error }));
      if (this.#db.isOpen && this.#db.isTransaction) this.#db.exec("ROLLBACK");
    }
  }
}
