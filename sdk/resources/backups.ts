import type { BackupPage, BackupQuery } from "../../shared/contract/backups.js";
import type { RequestOptions, Transport } from "../transport.js";

export class Backups {
  constructor(private readonly transport: Transport) {}

  /** A piece of a backup. The request without a cursor fixes the position at which the log is cut. */
  page(query: BackupQuery = {}, options?: RequestOptions): Promise<BackupPage> {
    return this.transport.json("GET", "/backup", { ...options, query });
  }
}
