import type { Capability } from "../../shared/catalog/events.js";
import type { FlowDefinition } from "../../shared/contract/definitions.js";
import { CallFailure } from "../../shared/execution/failure.js";
import { callFlow } from "../../shared/execution/flows.js";
import { callHttpTool } from "../../shared/execution/http.js";
import type { Job } from "../../shared/execution/job.js";
import { LIMITS } from "../../shared/limits.js";
import type { Shift } from "../../shared/runs/calls.js";
import type { Authority, Call } from "../../shared/runs/state.js";
import type { Workspace } from "../../shared/store/workspace.js";

/** A Lambda lives for 15 minutes. Resumable work is handed on before then. */
export const LONGEST_SHIFT_SECONDS = 14 * 60;

export interface Executor extends Shift {
  execute(job: Job<never>): Promise<unknown>;
}

/** What is heavy is loaded when first needed, so that the embedded host starts quickly. */
export async function executorFor(workspace: Workspace, call: Call): Promise<Executor> {
  const { kind, digest }: Capability = (call.authority as Authority).capability;
  switch (kind) {
    case "http":
      return { seconds: LIMITS.toolSeconds, execute: callHttpTool };
    case "mcp":
      return { seconds: LIMITS.toolSeconds, execute: (await import("../../shared/execution/mcp.js")).callMcpTool };
    case "flow": {
      const { target } = await workspace.json<FlowDefinition>(digest);
      const spent = call.work?.beganAt ? (workspace.platform.now() - Date.parse(call.work.beganAt)) / 1000 : 0;
      const execute = (job: Job<FlowDefinition>): Promise<unknown> => callFlow(job, LIMITS.stateMachineSeconds - spent);
      return { seconds: LONGEST_SHIFT_SECONDS, resumable: target.type === "stateMachine", execute };
    }
    default:
      return {
        seconds: 0,
        execute: () => Promise.reject(new CallFailure("not_supported", `This server cannot execute ${call.name}.`)),
      };
  }
}
