import type { Database, Statement } from "./database.js";

const LENGTH_BYTES = 4;
const SMALLEST_STEP = 32;

/**
 * Where erasable text lies. When SQLite moves rows between pages it can leave copies in their unused parts, which
 * `secure_delete` never clears. So a slot is only appended or overwritten at its own size, and never moves. Triggers
 * fill it with zeros when its owner goes, and it is then used again.
 */
export class Slots {
  readonly #sql: Record<"take" | "fill" | "add" | "get" | "free", Statement>;

  constructor(db: Database) {
    this.#sql = {
      take: db.prepare(
        "DELETE FROM free_slots WHERE size = ?1 AND id = (SELECT min(id) FROM free_slots WHERE size = ?1) RETURNING id",
      ),
      fill: db.prepare("UPDATE slots SET content = ? WHERE id = ?"),
      add: db.prepare("INSERT INTO slots (content) VALUES (?)"),
      get: db.prepare("SELECT content FROM slots WHERE id = ?"),
      free: db.prepare("INSERT INTO free_slots SELECT length(content), id FROM slots WHERE id = ?"),
    };
  }

  /** Within a write. `own` stores the slot's id in a row, and answers whether it did. */
  store(content: Uint8Array | undefined, own: (slot: number | null) => boolean): boolean {
    if (content === undefined) return own(null);
    const padded = Buffer.alloc(sizeFor(LENGTH_BYTES + content.length));
    padded.set(content, padded.writeUInt32BE(content.length));
    const [free] = this.#sql.take.all(padded.length) as { id: number }[];
    if (free) this.#sql.fill.run(padded, free.id);
    const slot = free?.id ?? Number(this.#sql.add.run(padded).lastInsertRowid);
    if (own(slot)) return true;
    this.#sql.free.run(slot);
    return false;
  }

  read(slot: number): Buffer {
    const { content } = this.#sql.get.get(slot) as { content: Uint8Array };
    const padded = Buffer.from(content.buffer, content.byteOffset, content.length);
    return padded.subarray(LENGTH_BYTES, LENGTH_BYTES + padded.readUInt32BE());
  }
}

/** Eight sizes to each doubling: few enough that a freed slot soon fits again. */
function sizeFor(bytes: number): number {
  const step = Math.max(SMALLEST_STEP, 2 ** (Math.floor(Math.log2(bytes)) - 3));
  return Math.ceil(bytes / step) * step;
}
