import type { ModelMessage } from "ai";
import { cut } from "../../problem.js";
import { storageFault } from "../../storable.js";

/** What keeps a loop's state, and so its requests and checkpoints, from growing without end. */
export const BOUNDS = {
  outputChars: 100_000,
  historyOutputChars: 400_000,
  screenshots: 3,
  loggedChars: 4000,
  loggedCalls: 200,
  sources: 20,
} as const;

const OUTPUT_DROPPED = "[This earlier result was dropped to save room.]";
const SCREENSHOT_DROPPED = "[This earlier screenshot was dropped to save room.]";

/** At most `length` characters, the mark included. */
export function cutAndMarked(text: string, length: number): string {
  if (text.length <= length) return text;
  const full = `… [truncated from ${text.length} characters]`;
  const mark = full.length * 2 <= length ? full : "…";
  return cut(text, length - mark.length) + mark;
}

export function forModel(output: unknown): string {
  return cutAndMarked(asText(output), BOUNDS.outputChars) || "(empty)";
}

export function forLog(value: unknown): unknown {
  const text = asText(value);
  return text.length <= BOUNDS.loggedChars && !storageFault(value, ["log", "entry", "field"])
    ? (value ?? null)
    : cutAndMarked(text, BOUNDS.loggedChars);
}

/** Drops the oldest screenshots and tool outputs that are past the bounds. */
export function forget(messages: ModelMessage[]): void {
  let screenshots = 0;
  let chars = 0;
  for (const message of messages.toReversed()) {
    if (message.role === "user" && typeof message.content !== "string") {
      message.content = message.content.map((part) =>
        part.type === "image" && ++screenshots > BOUNDS.screenshots ? { type: "text", text: SCREENSHOT_DROPPED } : part,
      );
    }
    if (message.role !== "tool") continue;
    for (const part of message.content.toReversed()) {
      if (part.type !== "tool-result" || (part.output.type !== "text" && part.output.type !== "error-text")) continue;
      chars += part.output.value.length;
      if (chars > BOUNDS.historyOutputChars && part.output.value.length > OUTPUT_DROPPED.length) {
        part.output.value = OUTPUT_DROPPED;
      }
    }
  }
}

function asText(value: unknown): string {
  return typeof value === "string" ? value.toWellFormed() : JSON.stringify(value ?? null);
}
