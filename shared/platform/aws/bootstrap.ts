import { refuseHalfRestored } from "../../backup/half-restored.js";
import { addOperatorKey, foundDefaultWorkspace } from "../../operations/operator-keys.js";
import { DEFAULT_WORKSPACE } from "../../operations/workspaces.js";
import { awsPlatform, PATIENCE } from "./platform.js";
import type { Target } from "./service.js";
import { readStack } from "./stack.js";

export interface Bootstrapped {
  url: string;
  consoleUrl?: string;
  workspaceId: string;
  /** Whether this call made the workspace. */
  created: boolean;
  /** Null on a repeat that asked for no new one: only a key's hash is stored. */
  key: string | null;
}

/** It writes to the table itself, so whoever may write there is an admin, and no route is open without a key. */
export async function bootstrap(stack: string, target: Target, newKey: boolean): Promise<Bootstrapped> {
  const { url, consoleUrl, ...resources } = await readStack(stack, { ...PATIENCE, ...target });
  const platform = awsPlatform({ ...resources, config: { allowedHosts: [] } }, target);
  await refuseHalfRestored(platform, DEFAULT_WORKSPACE);
  const first = await foundDefaultWorkspace(platform);
  const key = first ?? (newKey ? await addOperatorKey(platform) : null);
  return { url, consoleUrl, workspaceId: DEFAULT_WORKSPACE, created: first !== undefined, key };
}
