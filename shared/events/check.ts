import type * as z from "zod";
import { compiled } from "../kernel/compiled.js";
import type { StoredEvent } from "./envelope.js";
import { Actor } from "./fields.js";
import { type EventType, newestSchemas } from "./types.js";

/**
 * Throws unless a new commit fits the stored schemas exactly. That would be a bug in Skillgate, and once stored it
 * could never be mended: `audit verify` would fail at that event for ever.
 */
export function assertStorable({
  actor,
  events,
}: {
  actor: Actor;
  events: Pick<StoredEvent, "type" | "data">[];
}): void {
  assertFits(Actor, actor, "actor");
  for (const { type, data } of events) assertFits(newestSchemas[type as EventType], data, type);
}

function assertFits(schema: z.ZodType, value: unknown, what: string): void {
  const { data, error } = compiled(schema).safeParse(value);
  const refused = (why: string): Error => new Error(`The ${what} does not fit its stored schema: ${why}.`);
  if (error) throw refused(error.issues.map(({ path, message }) => `${path.join(".")} (${message})`).join(", "));
  const extra = droppedField(value, data);
  if (extra) throw refused(`${extra.join(".")} is not declared in shared/events`);
}

/**
 * The path of a field that parsing left out because the schema does not declare it. The schemas themselves allow such
 * fields, so that a reader is not stopped by an optional field which a newer Skillgate added.
 */
function droppedField(given: unknown, parsed: unknown): string[] | undefined {
  if (typeof given !== "object" || given === null) return undefined;
  for (const key in given) {
    const [value, kept] = [given[key as keyof object], (parsed as object)[key as keyof object]];
    const path = value !== undefined && kept === undefined ? [] : droppedField(value, kept);
    if (path) return [key, ...path];
  }
  return undefined;
}
