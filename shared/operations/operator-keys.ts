import { keyCreated } from "../catalog/keys.js";
import { Scope } from "../contract/access.js";
import type { Platform } from "../platform/ports.js";
import { newId, newToken } from "../store/ids.js";
import { BY_SYSTEM, Workspace } from "../store/workspace.js";
import { DEFAULT_WORKSPACE, foundWorkspace, KEY_PREFIX } from "./workspaces.js";

// Keys with every scope, for whoever can write to the store itself.

/** Makes the default workspace and answers its first key, unless it is there already. */
export async function foundDefaultWorkspace(platform: Platform): Promise<string | undefined> {
  const workspace = { id: DEFAULT_WORKSPACE, name: "default", scopes: [...Scope.options] };
  return (await foundWorkspace(platform, BY_SYSTEM, workspace))?.secret;
}

export async function addOperatorKey(platform: Platform): Promise<string> {
  const { secret, hash } = newToken(KEY_PREFIX, DEFAULT_WORKSPACE);
  const key = { keyId: newId("key"), name: "admin", hash, scopes: [...Scope.options] };
  const workspace = await Workspace.open(platform, DEFAULT_WORKSPACE);
  await workspace.changeCatalog(BY_SYSTEM, () => [keyCreated(key)]);
  return secret;
}
