import { type Agent, required } from "../catalog/state.js";
import type { StartRun, StartTurn } from "../contract/runs.js";
import { conflict } from "../problem.js";
import { refuseFinished } from "./calls.js";
import type { Payload, RunEvent } from "./events.js";
import { about, type Run, type Scene } from "./state.js";

/** Does nothing where the run exists, which is how an `externalId` finds its run again. */
export function startRun(run: Run, runId: string, agent: Agent, input: Omit<StartRun, "agentId">): RunEvent[] {
  if (run.id !== "") return [];
  const payload: Payload = {
    ...(input.externalId != null && { externalId: input.externalId }),
    ...(input.subject != null && { subject: input.subject }),
    ...(input.context != null && { context: input.context }),
  };
  const data = { runId, agentId: agent.id };
  return [{ type: "run_started", data, payload: Object.keys(payload).length > 0 ? payload : undefined }];
}

export function startTurn({ run, catalog }: Scene, { turn, newMessage = false }: StartTurn): RunEvent[] {
  refuseFinished(run);
  if (turn === run.turn) return [];
  if (turn !== run.turn + 1) {
    throw conflict("turn_out_of_order", `This run is in turn ${run.turn}, so the one to start is ${run.turn + 1}.`);
  }
  if (!newMessage) {
    const paused = [...run.open].find(({ approvalId }) => approvalId !== undefined);
    if (paused) {
      throw conflict(
        "approval_pending",
        `The call ${paused.callId} paused for ${paused.approvalId} and has not ended. Wait for it, cancel it, or send newMessage if the user spoke.`,
      );
    }
    const { maxTurns } = required(catalog.agents, "agent", run.agentId);
    if (turn - run.messageTurn >= maxTurns) {
      throw conflict(
        "max_turns_reached",
        `The agent has used its ${maxTurns} turns for this message. Send newMessage when the user speaks, or raise maxTurns.`,
      );
    }
  }
  return [{ type: "turn_started", data: { ...about(run), turn, newMessage } }];
}

export function finishRun(run: Run): RunEvent[] {
  return run.finishedAt === null ? [{ type: "run_finished", data: { ...about(run), startedAt: run.startedAt } }] : [];
}
