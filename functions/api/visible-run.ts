import type { Key } from "../../shared/catalog/state.js";
import { settleWithParents } from "../../shared/operations/waking.js";
import { notFound } from "../../shared/problem.js";
import type { Scene } from "../../shared/runs/state.js";
import { isRunId } from "../../shared/store/ids.js";
import type { Caller } from "./route.js";

export function maySee(key: Key, agentId: string): boolean {
  return key.agentId === null || key.agentId === agentId;
}

/** The run, brought up to date. To a key that is for another agent, it does not exist. */
export async function visibleRun({ workspace, key }: Caller, runId: string): Promise<Scene> {
  const run = isRunId(runId) ? (await workspace.scene(runId)).run : undefined;
  if (!run || run.id === "" || !maySee(key, run.agentId)) throw notFound("run", runId);
  await settleWithParents(workspace, runId);
  return workspace.scene(runId);
}
