import { settle } from "../runs/settle.js";
import type { Scene } from "../runs/state.js";
import { BY_SYSTEM, type Workspace } from "../store/workspace.js";

/** Records what time and the catalog have decided for a run since it last moved. */
export async function settleRun(workspace: Workspace, runId: string): Promise<Scene> {
  for (;;) {
    const scene = await workspace.scene(runId);
    if (settle(scene).length === 0) return scene;
    await workspace.changeRun(BY_SYSTEM, runId, settle);
  }
}
