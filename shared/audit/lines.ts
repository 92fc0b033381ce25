import { isUtf8 } from "node:buffer";
import * as z from "zod";
import { Checkpoint } from "../contract/audit.js";
import type { LedgerEvent } from "../contract/events.js";
import { editionBegunBy, newestEdition } from "../events/editions.js";
import { Envelope } from "../events/envelope.js";
import { isKnownVersion, schemasOf } from "../events/versions.js";
import { compiled } from "../kernel/compiled.js";
import { quote } from "../kernel/problem.js";
import { type Finding, finding, type Verdict } from "./finding.js";
import { leafOf } from "./leaves.js";
import { MOST_STRETCHES } from "./locator.js";

export const SavedCheckpoint = Checkpoint.extend({ rotations: Checkpoint.shape.rotations.default([]) });

const Sums = z.array(z.tuple([z.int(), z.int()])).max(MOST_STRETCHES);
const LastLine = z.strictObject({ checkpoint: SavedCheckpoint.strict(), locator: Sums.optional() });
export type LastLine = z.infer<typeof LastLine>;

export type Line = { event: LedgerEvent; leaf: string } | { last: LastLine } | { fault: Finding };

/** Far more than any event, or any checkpoint with its rotations. */
export const LONGEST_LINE = 8 * 1024 * 1024;

const STRINGS = /"[^"\\]*(?:\\.[^"\\]*)*"/g;
const AS_EXPORTED = 'An export has one event a line, as "skillgate audit export" writes it.';

/** Undefined for a blank line. Spaces, a byte order mark and the order of keys make no difference to an event. */
export function readLine(bytes: Buffer): Line | undefined {
  const unreadable = (message: string): Line => ({ fault: finding("unreadable", message) });
  if (bytes.length > LONGEST_LINE) return unreadable(`It is too long to be an event. ${AS_EXPORTED}`);
  if (!isUtf8(bytes) || bytes[0] === 0 || bytes[1] === 0) {
    return unreadable("It is not UTF-8 text: it is damaged, compressed, or saved in another encoding such as UTF-16.");
  }
  const text = bytes.toString().trim();
  if (text === "") return undefined;
  let value: unknown;
  let leaf: string;
  try {
    value = JSON.parse(text);
    leaf = leafOf(value, text);
  } catch {
    if (text.includes("\r")) return unreadable("Its lines end in CR alone. Save the file with LF or CRLF.");
    return unreadable(`It is not valid JSON, so it was cut short, edited or wrapped. ${AS_EXPORTED}`);
  }
  // JSON parsers disagree on which duplicate key wins, so a reader could be shown a value that was never hashed.
  if (leaf !== text && leaf.match(STRINGS)?.length !== text.match(STRINGS)?.length) {
    return unreadable("It has the same key twice, so it was edited.");
  }
  if (typeof value !== "object" || value === null) return unreadable(`It is not an event. ${AS_EXPORTED}`);
  if ("checkpoint" in value) {
    const { data, error } = LastLine.safeParse(value);
    return data ? { last: data } : unreadable(`The checkpoint is damaged: ${firstIssue(error)}.`);
  }
  if (!Number.isInteger((value as LedgerEvent).position)) return unreadable(`It has no position. ${AS_EXPORTED}`);
  return { event: value as LedgerEvent, leaf };
}

/**
 * Checks an event against its schema. The rules cannot be replayed past an unknown event, which may be a revocation.
 */
export function judgeShape(event: LedgerEvent): Verdict {
  if (typeof event.type !== "string" || !isKnownVersion(event)) {
    const what = `${quote(String(event.type))}, version ${Number(event.schemaVersion)}`;
    return finding("unknown_event", `Its type is ${what}: it was edited, or needs a newer Skillgate to verify.`);
  }
  const schema = schemasOf(event.type)[event.schemaVersion - 1] as z.ZodType;
  const error = errorOf(Envelope, event) ?? errorOf(schema, event.data);
  if (error) return finding("malformed_event", `It is not a valid ${event.type}: ${firstIssue(error)}.`);
  const edition = editionBegunBy(event) ?? 1;
  if (edition <= newestEdition()) return undefined;
  return finding(
    "unknown_edition",
    `It begins edition ${edition} of the rules, which needs a newer Skillgate to verify.`,
  );
}

/** Saying yes or no is quicker than parsing, so the parser runs only to say what is wrong. */
function errorOf(schema: z.ZodType, value: unknown): z.ZodError | undefined {
  return z.validate(compiled(schema), value) ? undefined : schema.safeParse(value).error;
}

function firstIssue({ issues: [issue] }: z.ZodError): string {
  return `${issue?.path.join(".")} (${issue?.message})`;
}
