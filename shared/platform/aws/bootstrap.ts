import { refuseHalfRestored } from "../../backup/half-restored.js";
import { keyCreated } from "../../catalog/keys.js";
import { Scope } from "../../contract/access.js";
import { DEFAULT_WORKSPACE, foundWorkspace, KEY_PREFIX } from "../../operations/workspaces.js";
import { newId, newToken } from "../../store/ids.js";
import { BY_SYSTEM, Workspace } from "../../store/workspace.js";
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
  const [workspaceId, scopes] = [DEFAULT_WORKSPACE, [...Scope.options]];
  await refuseHalfRestored(platform, workspaceId);
  const first = await foundWorkspace(platform, BY_SYSTEM, { id: workspaceId, name: "default", scopes });
  if (first || !newKey)
    return { url, consoleUrl, workspaceId, created: first !== undefined, key: first?.secret ?? null };

  const { secret, hash } = newToken(KEY_PREFIX, workspaceId);
  const workspace = await Workspace.open(platform, workspaceId);
  await workspace.changeCatalog(BY_SYSTEM, () => [keyCreated({ keyId: newId("key"), name: "admin", hash, scopes })]);
  return { url, consoleUrl, workspaceId, created: false, key: secret };
}
