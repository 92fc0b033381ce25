import type { JsonObject } from "../../shared/contract/common.js";
import type { CallResult } from "../../shared/contract/runs.js";
import { functionSkillNamed } from "../functions/registry.js";
import { failureOf } from "./outcome.js";

export interface HandlerContext {
  runId: string;
  callId: string;
  /** The run's `context`, which the model cannot choose. */
  context: JsonObject;
  signal?: AbortSignal;
}

/** Runs a `client` tool. The gate has checked `input` against the tool's schema. */
export type Handler = { run(input: JsonObject, context: HandlerContext): unknown }["run"];

/** Never throws: whatever happens, the authorized call gets a result. */
export async function runHandler(
  handlers: Record<string, Handler>,
  name: string,
  input: JsonObject,
  context: HandlerContext,
): Promise<CallResult> {
  try {
    if (Object.hasOwn(handlers, name)) return { output: (await handlers[name]?.(input, context)) ?? null };
    const result = await functionSkillNamed(name)?.run(input);
    if (!result) return { error: `${name} did not run, because the agent's process has no handler for it.` };
    if (result.isError) return { error: result.text };
    // An output that is a string goes to the model as it is, and a function skill's goes as JSON.
    return { output: typeof result.value === "string" ? result.text : (result.value ?? result.text) };
  } catch (error) {
    return { error: failureOf(error).value };
  }
}
