import type { LedgerEvent } from "../contract/events.js";

export interface ItemKey {
  partition: string;
  /** ASCII, so that every store orders it alike. */
  sort: string;
}

/** At most `MAX_ITEM_BYTES` of text. */
export interface Item extends ItemKey {
  value: string;
  /** Erasable text kept beside the value. */
  aside?: string;
  /** What `putIfHigher` compares. Absent counts as 0. */
  rank?: number;
  /** Milliseconds since the epoch. The item is deleted some time after this, and reads may return it until then. */
  expiresAt?: number;
  /**
   * Marks a commit: writing one triggers the relay, and `markedCommits` lists it until `unmark`. The value, in
   * milliseconds since the epoch, only orders that list.
   */
  committedAt?: number;
  /**
   * Absent where the item matches its checksum. An `unchecked` item was stored by the first release, which wrote none.
   * An item that is written with a condition keeps it, so that copying one never makes it look sound.
   */
  condition?: "unchecked" | "damaged";
}

/** DynamoDB takes 400 KB an item; the rest is room for keys and attribute names. */
export const MAX_ITEM_BYTES = 380_000;

/** Both bounds are exclusive. */
export interface Range {
  after?: string;
  before?: string;
  limit: number;
  reverse?: boolean;
  /** Answers damaged items too, marked as such, for a caller that will mend, drop or report them. */
  evenDamaged?: boolean;
}

/**
 * Every read except `markedCommits` is strongly consistent, and every write is durable once it resolves.
 * A read throws `Damaged` for an item that does not match its checksum.
 */
export interface Items {
  /**
   * Returns undefined if it wrote the item. Otherwise returns the existing item, which after a retry may be this very
   * one.
   */
  putIfAbsent(item: Item): Promise<Item | undefined>;
  /** Writes the item unless the stored one has an equal or higher rank. */
  putIfHigher(item: Item & { rank: number }): Promise<void>;
  get(key: ItemKey): Promise<Item | undefined>;
  /** Fewer than `limit` items means that there are no more. */
  range(partition: string, range: Range): Promise<Item[]>;
  delete(key: ItemKey): Promise<void>;
  /** Every commit that still has its mark, a page at a time, the newest roughly first. It may lag by seconds. */
  markedCommits(): AsyncIterable<ItemKey[]>;
  /** Removes these commits' marks, and changes nothing else in them. */
  unmark(commits: ItemKey[]): Promise<void>;
  /** Resolves after `milliseconds`, or sooner if the store can tell that the partition was written to. */
  watch(partition: string, milliseconds: number): Promise<void>;
  /** Removes deleted asides and payload blobs from the files on disk too. Only the embedded host has it. */
  scrub?(): Promise<void>;
}

export interface Upload {
  url: string;
  headers: Record<string, string>;
}

export interface ExpectedFile {
  digest: string;
  size: number;
  /** The key holds damaged bytes, which the upload may overwrite. */
  replaces?: boolean;
}

/** Blobs under this prefix hold erasable text, as asides do. */
export const ERASABLE_BLOBS = "payloads/";

/** Keys are paths. A key is only ever given the same bytes, so a second put is harmless, and mends a damaged blob. */
export interface Blobs {
  put(key: string, content: Uint8Array): Promise<void>;
  get(key: string): Promise<Uint8Array | undefined>;
  size(key: string): Promise<number | undefined>;
  delete(key: string): Promise<void>;
  /** Every key that starts with the prefix, in order; with `after`, only the later ones. */
  list(prefix: string, after?: string): AsyncIterable<string>;
  /**
   * A short-lived URL that accepts a PUT of exactly these bytes. `origin` is the address at which the caller reached
   * the API.
   */
  presign(key: string, file: ExpectedFile, origin: string): Promise<Upload>;
  /** A short-lived download URL. Only AWS has it, where a large file does not fit in a response. */
  downloadUrl?(key: string): Promise<string>;
}

/** An event with its canonical text, which is the form that subscribers receive. */
export interface Entry {
  event: LedgerEvent;
  text: string;
}

export interface Bus {
  /** Resolves once every event was accepted. Subscribers get them at least once, in any order. */
  publish(entries: Entry[]): Promise<void>;
  /**
   * A quick test on an event's JSON text: false if no subscriber wants it. Only a bus that knows its subscribers has
   * it.
   */
  mayWant?(text: string): boolean;
  /** The same as `publish`, marked as a replay. Only a host whose bus has subscribers other than Skillgate has it. */
  replay?(entries: Entry[]): Promise<void>;
}

export interface SubscriptionKey {
  workspaceId: string;
  subscriptionId: string;
}

export interface Deliverers {
  /** Invokes the webhooks handler for each, and does not wait for it. A wake-up may be repeated or lost. */
  wake(subscriptions: SubscriptionKey[]): Promise<void>;
}

export interface PausedApproval {
  workspaceId: string;
  approvalId: string;
  expiresAt: string;
}

/** Runs the approval steps: Park, then Settle on a signal or at the deadline. */
export interface Pause {
  /** Starts the workflow for an approval. It is idempotent. */
  start(approval: PausedApproval): Promise<void>;
  /** Wakes the workflow. A used or unknown token is not an error. */
  signal(token: string): Promise<void>;
}

/** Names are paths, such as `ws_default/secrets/NAME`. */
export interface Secrets {
  get(name: string): Promise<string | undefined>;
  put(name: string, value: string): Promise<void>;
  delete(name: string): Promise<void>;
  /** A value's ciphertext, for backups. Only the embedded host has it, and it is useless without the key file. */
  sealed?(name: string): Promise<Uint8Array | undefined>;
}

/** A state machine execution's status. `output` is JSON text, and `cause` says why it failed. */
export type ExecutionState =
  { status: "running" } | { status: "succeeded"; output: string } | { status: "failed"; cause: string };

/** The Standard state machines that flows may start. An execution is known by its machine and its name. */
export interface StateMachines {
  /** Why a flow must not start this machine, such as its being an Express one. Undefined if it may. */
  unfitness(arn: string): Promise<string | undefined>;
  /** Idempotent for each `name`. Returns the reason if the start was refused and a retry would not help. */
  start(arn: string, name: string, input: string): Promise<string | undefined>;
  describe(arn: string, name: string): Promise<ExecutionState>;
}

export interface Config {
  /** Where people reach the console. Without it, links use the address of the request. */
  publicUrl?: string;
  /** Private hosts that outbound requests may reach. */
  allowedHosts: string[];
  /** The ARNs of the state machines that the stack was granted. */
  flowStateMachines?: string[];
  /** Requests a second for each key, in each handler instance. */
  rateLimit?: number;
  /** The variables that configure models, browsers, desktops and proxies. Without it, those of the process. */
  environment?: Record<string, string | undefined>;
}

/** All that a handler knows of its host. */
export interface Platform {
  items: Items;
  blobs: Blobs;
  bus: Bus;
  pause: Pause;
  secrets: Secrets;
  /** Absent while a data folder is open but not served. */
  deliverers?: Deliverers;
  /** Only on AWS, and only in the worker. */
  stateMachines?: StateMachines;
  config: Config;
  /** Milliseconds since the epoch. */
  now(): number;
  /** Aborted when a long-lived host begins to shut down, so that waits end early. */
  stopping?: AbortSignal;
  /** Embedded host only: when this process started. It is the only process, so work that began earlier is dead. */
  soleProcessSince?: string;
  /** On the embedded host: whether a queued call is waiting for a free worker. */
  awaitsWorker?(runId: string, callId: string): boolean;
  /** Whether each start writes a new admin key for the default workspace, if that has none. */
  issuesAdminKeyAtStart?: boolean;
}
