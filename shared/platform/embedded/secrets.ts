import type { Secrets } from "../ports.js";
import type { Database, Statement } from "./database.js";
import { seal, unseal } from "./key-file.js";

/** Values are encrypted under the folder's key file. */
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
    const sealed = await this.sealed(name);
    return sealed && unseal(this.key, name, sealed);
  }

  async sealed(name: string): Promise<Uint8Array | undefined> {
    return (this.#sql.get.get(name) as { sealed: Uint8Array } | undefined)?.sealed;
  }

  async put(name: string, value: string): Promise<void> {
    const sealed = seal(this.key, name, value);
    await this.db.write(() => this.#sql.put.run(name, sealed));
  }

  async delete(name: string): Promise<void> {
    await this.db.write(() => this.#sql.delete.run(name));
  }
}
