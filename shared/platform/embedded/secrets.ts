import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import type { Secrets } from "../ports.js";
import type { Database, Statement } from "./database.js";

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** AES-256-GCM under the folder's key file. The name is authenticated, so a value cannot be moved to another. */
export class SqliteSecrets implements Secrets {
  readonly #sql: Record<"get" | "put" | "delete", Statement>;

  constructor(
    private readonly db: Database,
    private readonly key: Uint8Array,
  ) {
    this.#sql = {
      get: db.prepare("SELECT sealed FROM secrets WHERE name = ?"),
      put: db.prepare("INSERT OR REPLACE INTO secrets VALUES (?, ?)"),
      delete: db.prepare("DELETE FROM secrets WHERE name = ?"),
    };
  }

  async get(name: string): Promise<string | undefined> {
    const sealed = (this.#sql.get.get(name) as { sealed: Uint8Array } | undefined)?.sealed;
    if (!sealed) return undefined;
    const decipher = createDecipheriv("aes-256-gcm", this.key, sealed.subarray(0, NONCE_BYTES));
    decipher.setAAD(Buffer.from(name)).setAuthTag(sealed.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  }

  async put(name: string, value: string): Promise<void> {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.key, nonce).setAAD(Buffer.from(name));
    const sealed = Buffer.concat([nonce, cipher.update(value), cipher.final(), cipher.getAuthTag()]);
    await this.db.write(() => this.#sql.put.run(name, sealed));
  }

  async delete(name: string): Promise<void> {
    await this.db.write(() => this.#sql.delete.run(name));
  }
}
