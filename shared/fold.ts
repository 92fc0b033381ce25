import type * as z from "zod";
import type { Actor } from "./contract/common.js";

/** An event as a decider returns it. `blobs` are texts that it names by digest, stored before its commit. */
export type EventOf<Schemas extends Record<string, z.ZodType>> = {
  [Type in keyof Schemas & string]: { type: Type; data: z.infer<Schemas[Type]>; blobs?: string[] };
}[keyof Schemas & string];

/** Where an event stands and who caused it. */
export interface Stamp {
  streamVersion: number;
  /** Its place within its commit. */
  index: number;
  catalogVersion: number;
  at: string;
  actor: Actor;
}

/** How a stream's events become its state. `evolve` changes the state in place, so its cost does not grow with it. */
export interface Fold<State, Event> {
  /** Part of a snapshot's key: raise it whenever `State` or `evolve` changes. */
  version: number;
  schemas: Record<string, z.ZodType>;
  initial(): State;
  evolve(state: State, event: Event, stamp: Stamp): void;
  /** Whether payloads may no longer be stored in this stream. */
  isErased?(state: State): boolean;
  /** Roughly how many records the state holds, which bounds the cache. */
  weight(state: State): number;
}

/** Every event type is at its first schema version; a later one needs an upcast in `assertKnown`'s callers. */
export const SCHEMA_VERSION = 1;

/** A fold that skipped what it does not know could miss a revocation, so it stops. */
export function assertKnown(schemas: Record<string, z.ZodType>, event: { type: string; schemaVersion: number }): void {
  if (!Object.hasOwn(schemas, event.type) || event.schemaVersion !== SCHEMA_VERSION) {
    throw new Error(`The log holds ${event.type} version ${event.schemaVersion}, which needs a newer Skillgate.`);
  }
}
