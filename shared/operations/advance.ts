import { rememberApproval } from "../catalog/standing-approvals.js";
import { toRemember } from "../runs/approvals.js";
import { settle } from "../runs/settle.js";
import type { Approval, Run, Scene } from "../runs/state.js";
import { BY_SYSTEM, type Workspace } from "../store/workspace.js";
import { finishProposal } from "./proposals.js";

/** Records what time and the catalog have decided for a run since it last moved. */
export async function settleRun(workspace: Workspace, runId: string): Promise<Scene> {
  for (;;) {
    const scene = await workspace.scene(runId);
    if (settle(scene).length === 0) return scene;
    await workspace.changeRun(BY_SYSTEM, runId, settle);
  }
}

/** Finishes all that a run is owed, the catalog's half of a command that crashed in between too. */
export async function advanceRun(workspace: Workspace, runId: string): Promise<Scene> {
  const { run } = await settleRun(workspace, runId);
  for (const call of [...run.open]) await finishProposal(workspace, run, call);
  for (const approval of run.approvals.values()) await remember(workspace, run, approval);
  return workspace.scene(runId);
}

export async function remember(workspace: Workspace, run: Run, approval: Approval): Promise<void> {
  const owed = toRemember(run, approval);
  if (!owed) return;
  const { by, ...remembered } = owed;
  await workspace.changeCatalog({ actor: by }, (catalog) => rememberApproval(catalog, remembered));
}
