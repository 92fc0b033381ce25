import { hkdfSync, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config, Platform } from "../ports.js";
import { SqliteBlobs } from "./blobs.js";
import { LocalBus } from "./bus.js";
import { Database } from "./database.js";
import { writePrivateFile } from "./folder.js";
import { SqliteItems } from "./items.js";
import { TimerPause } from "./pause.js";
import { SqliteSecrets } from "./secrets.js";

export interface EmbeddedPlatform extends Platform {
  items: SqliteItems;
  blobs: SqliteBlobs;
  bus: LocalBus;
  pause: TimerPause;
  close(): void;
}

export function openEmbeddedPlatform(dataDir: string, config: Config, now: () => number = Date.now): EmbeddedPlatform {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const path = join(dataDir, "skillgate.db");
  // SQLite gives its log the mode of the database, so that is made owner-only first. Only where it is missing:
  // closing any descriptor of a file drops the locks that this process holds on it.
  if (!existsSync(path)) writeFileSync(path, "", { mode: 0o600, flag: "a" });
  const db = new Database(path);
  const keyFor = folderKeys(join(dataDir, "secrets.key"));
  const items = new SqliteItems(db);
  return {
    items,
    blobs: new SqliteBlobs(db, keyFor("uploads"), now),
    secrets: new SqliteSecrets(db, keyFor("secrets")),
    bus: new LocalBus(),
    pause: new TimerPause(items),
    config,
    now,
    aloneSince: new Date(now()).toISOString(),
    close: () => db.close(),
  };
}

function folderKeys(path: string): (purpose: string) => Uint8Array {
  if (!existsSync(path)) writePrivateFile(path, `${randomBytes(32).toString("hex")}\n`);
  const master = Buffer.from(readFileSync(path, "utf8").trim(), "hex");
  return (purpose) => new Uint8Array(hkdfSync("sha256", master, "", purpose, 32));
}
