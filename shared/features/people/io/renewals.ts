import type { Scope } from "../../../contract/access.js";
import type { Session } from "../../../contract/sessions.js";
import { derivedId, sha256Hex } from "../../../kernel/digest.js";
import { conflict, Problem } from "../../../kernel/problem.js";
import type { Platform } from "../../../platform/ports.js";
import { cachedItem } from "../../../store/cached-item.js";
import { newToken, workspaceOfToken } from "../../../store/ids.js";
import { Workspace } from "../../../store/workspace.js";
import { KEY_PREFIX } from "../../identity/io/workspaces.js";
import { cannotRenew, type Identity, type Renews, requireRenewable, unchangedProvider } from "../sessions.js";
import type { Provider } from "../state.js";
import { renewalKey } from "./layout.js";
import { loadOidc, recordSession } from "./sessions.js";

// The provider's refresh token never leaves the server. The command line holds a renewal token of ours, and the
// refresh token is stored encrypted under it, so neither a laptop's file nor the store is of use without the other.

export const RENEWAL_PREFIX = "sgr";
/** A command line that is not used for this long signs in again. */
const KEPT_MS = 30 * 86_400_000;

/** What a renewal token determines: the id of its session, and the key that encrypts its refresh token. */
export interface RenewalLock {
  keyId: string;
  cipherKey: string;
}

interface Stored extends Renews {
  provider: Identity["provider"];
  scopes: Scope[];
}

export function lockOf(renewalToken: string): RenewalLock {
  return { keyId: derivedId("key", "session", renewalToken), cipherKey: sha256Hex(`cipher ${renewalToken}`) };
}

export async function saveRenewal(
  workspace: Workspace,
  { keyId, cipherKey }: RenewalLock,
  { id, issuer, clientId }: Provider,
  refreshToken: string,
): Promise<boolean> {
  const key = workspace.catalog.keys.byId.get(keyId);
  if (!key?.personId) return false;
  const { scopes, personId, createdIn: startedIn, expiresAt } = key;
  const renews = { keyId, personId, startedIn, expiresAt: expiresAt as string };
  const { CompactEncrypt } = await import("jose");
  const aside = await new CompactEncrypt(Buffer.from(refreshToken))
    .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
    .encrypt(Buffer.from(cipherKey, "hex"));
  const value = JSON.stringify({ ...renews, provider: { id, issuer, clientId }, scopes } satisfies Stored);
  const keptUntil = Date.parse(renews.expiresAt) + KEPT_MS;
  await workspace.platform.items.putIfAbsent({
    ...renewalKey(workspace.id, keyId, "token"),
    value,
    aside,
    expiresAt: keptUntil,
  });
  return true;
}

/** Whoever ends a session must call this, or its command line would simply renew it. */
export function dropRenewal(workspace: Workspace, keyId: string): Promise<void> {
  return workspace.platform.items.delete(renewalKey(workspace.id, keyId, "token"));
}

export function workspaceOfRenewal(platform: Platform, renewalToken: string): Promise<Workspace> {
  const id = workspaceOfToken(RENEWAL_PREFIX, renewalToken);
  if (id === undefined) throw cannotRenew();
  return Workspace.open(platform, id);
}

/** Asks the provider again, and starts a new session with no more scopes than the old one. A token works once. */
export async function renewSession(workspace: Workspace, renewalToken: string): Promise<Session> {
  const { items, now } = workspace.platform;
  const { keyId, cipherKey } = lockOf(renewalToken);
  const item = await cachedItem(items, renewalKey(workspace.id, keyId, "token"));
  const mark = { ...renewalKey(workspace.id, keyId, "used"), value: "", expiresAt: now() + 10 * 60_000 };
  const isTaken = item ? await items.putIfAbsent(mark) : await items.get(mark);
  if (isTaken) throw conflict("already_renewed", "Another request has used this renewal token. Use what it got.");
  if (!item?.aside || (item.expiresAt as number) <= now()) throw cannotRenew();

  try {
    const { provider: before, scopes, ...renews } = JSON.parse(item.value) as Stored;
    requireRenewable(workspace.catalog, renews, workspace.now());
    // Refuse if the provider has changed since sign-in. Otherwise the refresh token could be sent to a new issuer.
    const provider = { ...unchangedProvider(workspace.catalog, before) };
    const { plaintext } = await (await import("jose")).compactDecrypt(item.aside, Buffer.from(cipherKey, "hex"));
    const vouched = await (await loadOidc()).refresh(workspace, provider, Buffer.from(plaintext).toString());
    const [{ secret: key, hash }, next] = [newToken(KEY_PREFIX, workspace.id), newToken(RENEWAL_PREFIX, workspace.id)];
    const lock = lockOf(next.secret);
    const session = await recordSession(workspace, provider, vouched, { keyId: lock.keyId, hash, scopes, renews });
    await saveRenewal(workspace, lock, provider, vouched.refreshToken as string);
    await items.delete(item);
    return { key, ...session, renewalToken: next.secret };
  } catch (error) {
    // After a refusal the token is dead. If only the provider or the store was down, it may be tried again.
    if (error instanceof Problem && [401, 403].includes(error.status)) await items.delete(item);
    await items.delete(mark);
    throw error;
  }
}
