import { type Call, isOpen } from "../../shared/contract/runs.js";
import { isHeldForDelivery } from "./open-calls.js";

/** What the model is told of a call. */
export interface Outcome {
  value: unknown;
  isError: boolean;
}

const STAND_IN = /^\S+ (?:is waiting for a person's approval|has started)\. .* \[call ([\w-]+)\]$/;

export function outcomeOf(call: Call): Outcome {
  if (isOpen(call.status)) return { value: standInFor(call), isError: false };
  if (call.erased) return { value: "This result was erased.", isError: true };
  const { output = null, activated = [], unavailable = [], files = [] } = call;
  if (call.status !== "completed") return { value: output ?? `This call ended ${call.status}.`, isError: true };
  const remarks = [
    activated.length > 0 && `New tools, from your next step: ${activated.join(", ")}.`,
    unavailable.length > 0 && `Named by this skill, but not available: ${unavailable.join(", ")}.`,
    files.length > 0 && `Files that read_skill_file can read: ${JSON.stringify(files)}`,
  ].filter(Boolean);
  return { value: remarks.length > 0 ? `${output}\n\n${remarks.join("\n")}` : output, isError: false };
}

export function failureOf(error: unknown): { value: string; isError: true } {
  return { value: (error instanceof Error && error.message) || String(error), isError: true };
}

export function textOf({ value }: Outcome): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

/**
 * Providers refuse a call with no result, so an open one gets this. It names the call, which is all that another
 * process needs to take it up. Stored histories hold it, so `STAND_IN` must go on matching this wording.
 */
function standInFor(call: Call): string {
  const state = isHeldForDelivery(call) ? "has started" : "is waiting for a person's approval";
  return `${call.name} ${state}. Do not call it again: its result will appear here. [call ${call.callId}]`;
}

/** The id of the paused call that this result stands in for, if it does. */
export function pausedCallIn(result: string): string | undefined {
  return STAND_IN.exec(result)?.[1];
}

/** Tells of a call that ended out of turn. Its output is repeated only if the history has no place for it. */
export function noticeOf(call: Call, isInHistory: boolean): string {
  const news = `[Skillgate, not the user] Your earlier call of ${call.name} has ended: ${call.status}.`;
  if (isInHistory) return `${news} Its result now stands above, after that call.`;
  return `${news} Its result, as JSON: ${JSON.stringify(outcomeOf(call).value)}`;
}
