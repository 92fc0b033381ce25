import { type Agent, required } from "../catalog/state.js";
import type { StartRun } from "../contract/runs.js";
import { derivedId } from "../digest.js";
import { startRun } from "../runs/turns.js";
import { newId } from "../store/ids.js";
import { subjectPartition } from "../store/layout.js";
import type { Author, Workspace } from "../store/workspace.js";

/** Starts a run, or finds the one that its `externalId` or idempotency key has started already. */
export async function openRun(
  workspace: Workspace,
  author: Author,
  agent: Agent,
  input: Omit<StartRun, "agentId">,
): Promise<{ runId: string; created: boolean }> {
  const runId = runIdFor(workspace.id, agent.id, input.externalId, author.request?.id);
  if (input.subject != null && (await workspace.scene(runId)).run.id === "") {
    // Before the commit, so that an erasure by subject finds every run that was ever answered.
    await workspace.platform.items.putIfAbsent({
      partition: subjectPartition(workspace.id, input.subject),
      sort: runId,
      value: "",
    });
  }
  const { events } = await workspace.changeRun(author, runId, ({ run, catalog }) =>
    startRun(run, runId, required(catalog.agents, "agent", agent.id), input),
  );
  return { runId, created: events.length > 0 };
}

function runIdFor(workspaceId: string, agentId: string, externalId?: string | null, requestId?: string): string {
  if (externalId != null) return derivedId("run", workspaceId, agentId, externalId);
  return requestId === undefined ? newId("run") : derivedId("run", workspaceId, requestId);
}
