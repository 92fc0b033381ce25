import type { ItemKey } from "../platform/ports.js";

const RESTORE = 'Restore a backup into a new folder, with "skillgate restore BACKUP --data NEW_FOLDER".';

/** What to do about each kind of damage. docs/guides/damage.md lists them too. */
export const REMEDIES = {
  folder: "The server will not start. The message says how to recover.",
  database: `SQLite's own pages are damaged. Try "skillgate backup" first, which checks all that it copies. ${RESTORE}`,
  log: 'Run "skillgate rebuild", which writes it again from its other copy, as the ledger\'s hashes vouch for it.',
  log_lost: `No sound copy is left. ${RESTORE}`,
  blob: 'Save the same skill or tool again, or run "skillgate rebuild --blobs-from BACKUP".',
  run_text: `Only this run is affected. Erase it with "skillgate erase", or else: ${RESTORE}`,
  secret: 'Set the secret again, make the subscription again, or for a signing key run "skillgate audit rotate-key".',
  cache: 'It is made again or dropped when it is next read. "skillgate rebuild" does that now for lists and snapshots.',
  cursor: 'Run "skillgate rebuild". Some events may then be delivered a second time.',
  sign_in: "Only one sign-in is affected, and that person can sign in again. The item is deleted when it expires.",
  record: `It cannot be made again from the log. ${RESTORE}`,
} as const;

export type DamageKind = keyof typeof REMEDIES;

export interface Damage {
  kind: DamageKind;
  /** The item, blob, secret or file. */
  name: string;
  problem: string;
}

/** By the second part of an item's partition, as in `ws_default#list#runs`, or else by its first. */
const KINDS: Record<string, DamageKind> = {
  list: "cache",
  snapshots: "cache",
  served: "cache",
  mcp: "cache",
  installs: "cache",
  installed: "cache",
  requests: "cache",
  answers: "cache",
  results: "cache",
  timers: "cache",
  cursors: "cursor",
  relayed: "cursor",
  deliveries: "cursor",
  "loose-secrets": "cursor",
  workspaces: "cursor",
  checkpoints: "run_text",
  renewals: "sign_in",
  logins: "sign_in",
  "id-tokens": "sign_in",
};

export function kindOfItem({ partition }: ItemKey): DamageKind {
  const [first = "", second = ""] = partition.split("#");
  const name = [second, first].find((part) => Object.hasOwn(KINDS, part));
  return name === undefined ? "record" : (KINDS[name] as DamageKind);
}

export function nameOfItem({ partition, sort }: ItemKey): string {
  return `${partition} ${sort}`;
}
