import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { refuseHalfRestored } from "../shared/backup/half-restored.js";
import { keyCreated, validKey } from "../shared/catalog/keys.js";
import { Scope } from "../shared/contract/access.js";
import { digestOf } from "../shared/digest.js";
import { DEFAULT_WORKSPACE, foundWorkspace, KEY_PREFIX } from "../shared/operations/workspaces.js";
import { writePrivateFile } from "../shared/platform/embedded/folder.js";
import type { Platform } from "../shared/platform/ports.js";
import { newId, newToken } from "../shared/store/ids.js";
import { BY_SYSTEM, Workspace } from "../shared/store/workspace.js";

export interface AdminKey {
  adminKey: string;
  firstStart: boolean;
}

/** Whoever can read the folder is an admin, so a key file that is missing or no longer works is replaced. */
export async function ensureAdminKey(platform: Platform, dataDir: string): Promise<AdminKey> {
  await refuseHalfRestored(platform, DEFAULT_WORKSPACE);
  const path = join(dataDir, "admin.key");
  const workspace = await Workspace.open(platform, DEFAULT_WORKSPACE);
  const stored = existsSync(path) ? readFileSync(path, "utf8").trim() : "";
  if (validKey(workspace.catalog, digestOf(stored), workspace.now())) return { adminKey: stored, firstStart: false };

  const scopes = [...Scope.options];
  const first = await foundWorkspace(platform, BY_SYSTEM, { id: DEFAULT_WORKSPACE, name: "default", scopes });
  const { secret, hash } = first ?? newToken(KEY_PREFIX, DEFAULT_WORKSPACE);
  if (!first)
    await workspace.changeCatalog(BY_SYSTEM, () => [keyCreated({ keyId: newId("key"), name: "admin", hash, scopes })]);
  writePrivateFile(path, `${secret}\n`);
  return { adminKey: secret, firstStart: first !== undefined };
}
