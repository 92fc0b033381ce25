import type { CatalogData, CatalogEvent } from "../../catalog/events.js";
import type { Catalog } from "../../catalog/state.js";
import type { Scope } from "../../contract/access.js";
import type { JsonObject } from "../../contract/common.js";
import { Problem, quote } from "../../kernel/problem.js";
import { known, required } from "../../kernel/table.js";
import { keyCreated, type NewKey, requireStillValid } from "../identity/keys.js";
import type { Key } from "../identity/state.js";
import { accessFor, personIdOf, shownBy } from "./access.js";
import type { Provider } from "./state.js";

/** What a provider has vouched for. Its signature, issuer and audience were checked by the time this exists. */
export interface Identity {
  /** The provider as it was when the check began. */
  provider: Pick<Provider, "id" | "issuer" | "clientId">;
  claims: JsonObject & { iss: string; sub: string };
  token: CatalogData<"session_started">["token"];
  salt: string;
}

export interface NewSession {
  keyId: string;
  hash: string;
  /** `scopes` and `seconds` can ask for less than the provider gives, never more. */
  scopes?: Scope[];
  seconds?: number;
  renews?: Renews;
}

/** The session that a renewal follows. It may have left the catalog's state long ago. */
export interface Renews {
  keyId: string;
  personId: string;
  /** The catalog version at which it started. */
  startedIn: number;
  expiresAt: string;
}

export function startSession(catalog: Catalog, identity: Identity, session: NewSession, now: string): CatalogEvent[] {
  const { claims, token, salt } = identity;
  const provider = unchangedProvider(catalog, identity.provider);
  // A used token is forgotten when it expires, so from that moment on it must be refused as expired.
  if (token && token.expiresAt <= now) throw badToken("it has expired");
  if (token && catalog.usedTokens.has(token.hash)) throw badToken("it was exchanged before");
  const personId = provider.workloads ? null : personIdOf(salt, claims.iss, claims.sub);
  if (catalog.people.byId.get(personId ?? "")?.suspended) {
    throw new Problem(403, "suspended", "You are suspended in this workspace. An administrator can resume you.");
  }
  if (session.renews) requireRenewable(catalog, session.renews, now);
  if (session.renews && session.renews.personId !== personId) throw cannotRenew();

  const shown = shownBy(provider, claims, salt);
  const given = accessFor(provider.access, shown);
  const scopes = given.scopes.filter((scope) => session.scopes?.includes(scope) ?? true);
  if (scopes.length === 0) throw new Problem(403, "no_access", whyNoAccess(provider, claims, given.scopes));
  const seconds = Math.min(provider.sessionSeconds, session.seconds ?? Infinity);
  const expiresAt = new Date(Date.parse(now) + seconds * 1000).toISOString();
  const { keyId, hash, renews } = session;
  const data = { keyId, hash, providerId: provider.id, personId, scopes, groups: given.groups, expiresAt };
  return [{ type: "session_started", data: { ...data, shown, token, renews: renews?.keyId } }];
}

/**
 * A renewal replaces only a session that ran out of time. After a revocation, a suspension or an erasure, the person
 * must sign in again.
 */
export function requireRenewable(
  catalog: Catalog,
  { keyId, personId, startedIn, expiresAt }: Renews,
  now: string,
): void {
  const { suspendedIn, erasedIn } = known(catalog.people, personId);
  const endedEarly = !catalog.sessions.has(keyId) && expiresAt > now;
  if (endedEarly || Math.max(suspendedIn, erasedIn) > startedIn) throw cannotRenew();
}

export function cannotRenew(): Problem {
  return new Problem(401, "unauthorized", "This session cannot be renewed. Sign in again.");
}

/** An administrator may have changed the provider while its token was being checked. */
export function unchangedProvider(catalog: Catalog, { id, issuer, clientId }: Identity["provider"]): Provider {
  const provider = catalog.identityProviders.byId.get(id);
  if (provider?.issuer === issuer && provider.clientId === clientId) return provider;
  throw new Problem(401, "unauthorized", "The identity provider was changed or deleted. Sign in again.");
}

export function badToken(why: string): Problem {
  return new Problem(401, "unauthorized", `The ID token was refused: ${why}. Get a new one from the provider.`);
}

function whyNoAccess({ name, groupsClaim }: Provider, claims: JsonObject, given: Scope[]): string {
  if (given.length > 0) {
    return `${quote(name)} gives you only ${given.join(", ")}, which you did not ask for. "skillgate login" asks for REVIEW:WRITE and ADMIN only with --elevated.`;
  }
  const start = `You signed in, but no access entry of ${quote(name)} gives you a scope.`;
  // This is how Entra marks a token from which it has left the groups out.
  if (claims.hasgroups === true || Object.hasOwn(claims._claim_names ?? {}, groupsClaim)) {
    return `${start} The provider left your groups out because there are too many (Entra: over 200). An administrator can have it send only the groups that are assigned to the application.`;
  }
  const hints = [
    claims[groupsClaim] === undefined ? ` The token has no ${quote(groupsClaim)} claim.` : "",
    claims.email !== undefined && claims.email_verified !== true ? " Its email is not marked as verified." : "",
  ];
  return `${start}${hints.join("")} Ask an administrator for access.`;
}

/** The key that `skillgate mcp` drives its run with. It is the session's person, and ends with the session. */
export function createSessionKey(
  catalog: Catalog,
  session: Key,
  { keyId, hash, agentId }: Pick<NewKey, "keyId" | "hash"> & { agentId: string },
  now: string,
): CatalogEvent[] {
  requireSession(session);
  requireStillValid(catalog, session, now);
  const agent = required(catalog.agents, "agent", agentId);
  const { id: sessionId, personId, principal, expiresAt } = session;
  const own = { keyId, hash, name: `mcp ${agent.name}`, agentId: agent.id };
  return [keyCreated({ ...own, scopes: ["RUNS:WRITE"], sessionId, personId, principal, expiresAt })];
}

export function requireSession({ id, sessionId }: Key): void {
  if (sessionId === id) return;
  throw new Problem(403, "sign_in_required", "This is for a session, and the key in use is not one. Sign in first.");
}
