import type { CatalogEvolvers } from "../../catalog/events.js";
import type { Catalog } from "../../catalog/state.js";
import { known } from "../../kernel/table.js";
import { addKey, endKey } from "../identity/fold-keys.js";
import { accessFor } from "./access.js";
import type { ProviderFields, Session } from "./state.js";

/** These must run before the providers' evolvers, because they read a provider as it was before the event. */
export const sessionEvolvers = {
  session_started(catalog, { providerId, shown, token, renews: _, ...key }, stamp): void {
    const { name } = known(catalog.identityProviders, providerId);
    // With one principal, all the sessions of a workload provider count as one voter under a policy.
    const principal = key.personId === null ? `workload:${name}` : null;
    catalog.sessions.set(key.keyId, { id: key.keyId, providerId, shown, agentKeyIds: [] });
    addKey(catalog, { ...key, name: `${name} session`, principal, agentId: null, sessionId: key.keyId }, stamp);
    expireAt(catalog, key.expiresAt, key.keyId);
    if (!token) return;
    catalog.usedTokens.add(token.hash);
    expireAt(catalog, token.expiresAt, token.hash);
  },
  identity_provider_updated(catalog, data): void {
    endSessions(catalog, data.providerId, (session) => !wouldStillGive(catalog, data, session));
  },
  identity_provider_deleted: (catalog, { providerId }) => endSessions(catalog, providerId, () => true),
} satisfies CatalogEvolvers;

/**
 * Whether a session may outlive an edit of its provider: the new settings must give it all its scopes and groups. The
 * token is gone, and `shown` has only the groups and claims that the entries named at sign-in. So a session that would
 * match only through a newly named group or claim ends, and its holder signs in again.
 */
function wouldStillGive(catalog: Catalog, after: ProviderFields, { id, providerId, shown }: Session): boolean {
  const before = known(catalog.identityProviders, providerId);
  if (after.issuer !== before.issuer || after.clientId !== before.clientId) return false;
  if (after.workloads !== before.workloads) return false;
  const { scopes, groups, createdAt, expiresAt } = known(catalog.keys, id);
  if (Date.parse(expiresAt as string) - Date.parse(createdAt) > after.sessionSeconds * 1000) return false;
  // The session's groups came from the old `groupsClaim`, and what the new one would hold is unknown.
  if (after.groupsClaim !== before.groupsClaim && shown.groups.length > 0) return false;
  const given = accessFor(after.access, shown);
  return scopes.every((scope) => given.scopes.includes(scope)) && groups.every((name) => given.groups.includes(name));
}

function endSessions(catalog: Catalog, providerId: string, ends: (session: Session) => boolean): void {
  for (const session of catalog.sessions.values()) {
    if (session.providerId === providerId && ends(session)) endKey(catalog, session.id);
  }
}

function expireAt({ expiries }: Catalog, at: string, id: string): void {
  expiries.splice(expiries.findLastIndex((expiry) => expiry.at <= at) + 1, 0, { at, id });
}

/** Removes expired sessions and used tokens. It runs after every catalog event, so that they do not pile up. */
export function dropExpired(catalog: Catalog, now: string): void {
  for (let first = catalog.expiries[0]; first && first.at <= now; first = catalog.expiries[0]) {
    catalog.expiries.shift();
    catalog.usedTokens.delete(first.id);
    endKey(catalog, first.id);
  }
}
