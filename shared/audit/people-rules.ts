import type { CurrentEvent } from "../events/envelope.js";
import type { EventTable } from "../events/table.js";
import type { PeopleEventType } from "../events/types.js";
import type { Before } from "./before.js";
import { finding, must, type Verdict } from "./finding.js";
import type { History } from "./history.js";
import { hadScope } from "./keys.js";
import { gives, wasSuspended } from "./people.js";

// The log holds no ID token, so these rules cannot tell whether a provider really said what a session claims.
// They check that the session got no more than the provider's entries give for that.

export const PEOPLE_RULES: EventTable<PeopleEventType, Verdict, Before> = {
  identity_provider_created: (event, { history }) =>
    must(!history.providers.has(event.data.providerId), "duplicate", "that provider exists already") ??
    judgeProvider(event, history),
  identity_provider_updated: (event, { history }) =>
    must(history.providers.has(event.data.providerId), "not_found", "there was no such provider") ??
    judgeProvider(event, history),
  identity_provider_deleted: ({ data }, { history }) =>
    must(history.providers.get(data.providerId)?.name === data.name, "not_found", "no provider had that id and name"),
  session_started: (event, { history }) =>
    judgeSession(event, history) ?? must(!history.keys.has(event.data.keyId), "duplicate", "that key exists already"),
  person_suspended: (event, { history }) =>
    judgeKnownPerson(event, history) ??
    must(!isSuspended(event, history), "wrong_state", "they were suspended already"),
  person_resumed: (event, { history }) => must(isSuspended(event, history), "wrong_state", "they were not suspended"),
  person_erased: (event, { history }) => judgeKnownPerson(event, history),
};

type AboutPerson = CurrentEvent<"person_suspended" | "person_resumed" | "person_erased">;

function judgeKnownPerson({ data }: AboutPerson, { keys }: History): Verdict {
  const hasSignedIn = [...keys.values()].some(({ personId }) => personId === data.personId);
  return must(hasSignedIn, "not_found", "no such person had signed in");
}

function isSuspended({ data, catalogVersion }: AboutPerson, history: History): boolean {
  return wasSuspended(history, data.personId, catalogVersion, catalogVersion);
}

function judgeProvider(
  event: CurrentEvent<"identity_provider_created" | "identity_provider_updated">,
  history: History,
): Verdict {
  const scopes = event.data.access.flatMap((entry) => entry.scopes);
  const beyond = scopes.find((scope) => scope === "OPERATOR" || !hadScope(history, event, scope));
  return beyond && finding("missing_scope", `its actor could not give ${beyond}`);
}

function judgeSession({ data, at, catalogVersion }: CurrentEvent<"session_started">, history: History): Verdict {
  const { providerId, personId, token, renews } = data;
  const provider = history.providers.get(providerId);
  if (!provider || provider.workloads !== (personId === null) || !gives(provider, { ...data, startedAt: at })) {
    return finding("beyond_provider", `${providerId} did not give this session its scopes, groups or length`);
  }
  if (wasSuspended(history, personId ?? undefined, catalogVersion, catalogVersion)) {
    return finding("suspended", `${personId} was suspended`);
  }
  if (!token) {
    const earlier = history.keys.get(renews ?? "");
    const follows = personId !== null && earlier?.personId === personId && earlier.sessionId === renews;
    if (follows && !wasSuspended(history, personId, earlier.from, catalogVersion)) return undefined;
    return finding("beyond_provider", "it has no token, and renews no session that its person could renew");
  }
  const isFresh = token.expiresAt > at && !history.usedTokens.has(token.hash);
  history.usedTokens.add(token.hash);
  return isFresh ? undefined : finding("token_reused", "its ID token had expired, or was exchanged before");
}

/** A key that a person makes counts as that person. An agent's key counts as no person. */
export function judgeKeyHolder({ data, actor }: CurrentEvent<"key_created">, { keys }: History): Verdict {
  const maker = keys.get(actor.keyId ?? "");
  const isNobody = data.agentId !== null && data.sessionId === undefined;
  const isRight = data.personId === (isNobody ? undefined : maker?.personId);
  return must(isRight, "wrong_person", "the new key does not count as the person who made it");
}

/** Rules about people go by `actor.personId`, so it must be the person whom the log gave that key. */
export function judgePerson({ type, actor, data }: CurrentEvent, { keys }: History): Verdict {
  const personId = type === "session_started" ? (data.personId ?? undefined) : keys.get(actor.keyId ?? "")?.personId;
  if (actor.personId === personId) return undefined;
  return finding("wrong_person", `its actor is not the person whom ${actor.keyId} counts as`);
}
