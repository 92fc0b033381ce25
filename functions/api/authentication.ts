import type { Scope } from "../../shared/contract/access.js";
import { KEY_PREFIX } from "../../shared/features/identity/io/workspaces.js";
import { actorOf, invalidKey, validKey } from "../../shared/features/identity/keys.js";
import type { Key } from "../../shared/features/identity/state.js";
import { digestOf } from "../../shared/kernel/digest.js";
import { Problem } from "../../shared/kernel/problem.js";
import type { Platform } from "../../shared/platform/ports.js";
import { workspaceOfToken } from "../../shared/store/ids.js";
import { Workspace } from "../../shared/store/workspace.js";
import type { Caller } from "./route.js";
import type { Trace } from "./trace.js";

/** "sha256:" and 16 hex digits. */
const DIGEST_START = 23;

/**
 * Reads the catalog's new commits on every request, so a key stops working as soon as its revocation is acknowledged.
 */
export async function authenticate(
  platform: Platform,
  headers: Caller["headers"],
  runId?: string,
  trace: Partial<Trace> = {},
): Promise<Caller> {
  const secret = /^Bearer +(\S+) *$/i.exec(headers.authorization ?? "")?.[1];
  if (secret === undefined)
    throw new Problem(
      401,
      "unauthorized",
      "Send an API key as: Authorization: Bearer KEY. The SDK takes it from SKILLGATE_API_KEY.",
    );
  const workspaceId = workspaceOfToken(KEY_PREFIX, secret);
  if (workspaceId === undefined) throw invalidKey();
  const workspace = await Workspace.open(platform, workspaceId, runId);
  const hash = digestOf(secret);
  const key = validKey(workspace.catalog, hash, workspace.now());
  if (!key) {
    // Only text in the form of a key gets this far, so no digest of a mistyped password is ever logged.
    trace.refusedKey = hash.slice(0, DIGEST_START);
    throw invalidKey();
  }
  trace.workspaceId = workspaceId;
  trace.keyId = key.id;
  return { workspace, key, author: { actor: actorOf(key) }, headers, origin: originOf(headers) };
}

/** Checks the key again after a long poll, since it may have been revoked meanwhile. */
export async function reauthenticate({ workspace, key }: Caller, runId?: string): Promise<void> {
  await workspace.refresh(runId);
  if (!validKey(workspace.catalog, key.hash, workspace.now())) throw invalidKey();
}

export function requireScope(key: Key, anyOf: Scope[]): void {
  if (anyOf.length === 0 || anyOf.some((scope) => key.scopes.includes(scope))) return;
  throw new Problem(
    403,
    "missing_scope",
    `This needs a key with ${anyOf.join(" or ")}. This one has ${key.scopes.join(", ")}.`,
  );
}

export function originOf({ host, "x-forwarded-proto": scheme }: Caller["headers"]): string {
  return `${scheme === "https" ? "https" : "http"}://${host}`;
}
