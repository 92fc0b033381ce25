import { rememberApproval } from "../catalog/standing-approvals.js";
import { toRemember } from "../runs/approvals.js";
import type { Approval, Run, Scene } from "../runs/state.js";
import type { Workspace } from "../store/workspace.js";
import { finishProposal } from "./proposals.js";
import { settleRun } from "./settling.js";
import { wake } from "./waking.js";

/** Finishes all that a run is owed, the catalog's half of a command that crashed in between too. */
export async function advanceRun(workspace: Workspace, runId: string): Promise<Scene> {
  const { run } = await settleRun(workspace, runId);
  for (const call of [...run.open]) await finishProposal(workspace, run, call);
  for (const approval of run.approvals.values()) await remember(workspace, run, approval);
  await wake(workspace, run);
  return workspace.scene(runId);
}

export async function remember(workspace: Workspace, run: Run, approval: Approval): Promise<void> {
  const owed = toRemember(run, approval);
  if (!owed) return;
  const { by, ...remembered } = owed;
  await workspace.changeCatalog({ actor: by }, (catalog) => rememberApproval(catalog, remembered));
}
