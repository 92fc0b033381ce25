import type { LedgerEvent } from "../contract/events.js";
import type { RunSummary } from "../contract/runs.js";
import { TEST_AGENT } from "../runs/state.js";
import type { RowChange } from "./projection.js";

export function runList(agentId?: string): string {
  return agentId === undefined ? "runs" : `runs#${agentId}`;
}

export function projectRuns(event: LedgerEvent): RowChange[] {
  if (event.type !== "run_started" && event.type !== "run_finished") return [];
  const { runId: id, agentId } = event.data;
  if (agentId === TEST_AGENT) return [];
  const value: RunSummary =
    event.type === "run_started"
      ? { id, agentId, status: "open", createdAt: event.at, finishedAt: null }
      : { id, agentId, status: "finished", createdAt: event.data.startedAt, finishedAt: event.at };
  return [runList(), runList(agentId)].map((list) => ({ list, sort: `${value.createdAt}#${id}`, value }));
}
