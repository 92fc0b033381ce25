import type { CurrentEvent } from "../events/envelope.js";
import type { EventTable } from "../events/table.js";
import type { EventData, PeopleEventType } from "../events/types.js";
import type { History, KeyRecord } from "./history.js";
import { Timelines } from "./timelines.js";

export type ProviderRecord = EventData<"identity_provider_created">;
export type SessionRecord = EventData<"session_started"> & { startedAt: string };

/** What the log has said so far about providers, sessions and people. */
export interface PeopleHistory {
  providers: Map<string, ProviderRecord>;
  /** Those that have not been seen to end. */
  sessions: Map<string, SessionRecord>;
  /** The providers that are not for workloads. */
  providersForPeople: Timelines<true>;
  usedTokens: Set<string>;
  /** By person: the catalog versions at which each suspension began and ended. `until` is Infinity while it lasts. */
  suspensions: Map<string, { from: number; until: number }[]>;
}

export function emptyPeopleHistory(): PeopleHistory {
  return {
    providers: new Map(),
    sessions: new Map(),
    providersForPeople: new Timelines(),
    usedTokens: new Set(),
    suspensions: new Map(),
  };
}

export const PEOPLE_RECORDS: EventTable<PeopleEventType, void, History> = {
  identity_provider_created: saveProvider,
  identity_provider_updated(event, history): void {
    const [before, after] = [history.providers.get(event.data.providerId), event.data];
    const isSameSource = (["issuer", "clientId", "workloads"] as const).every((key) => before?.[key] === after[key]);
    endSessions(history, event, (session) => {
      const readsGroupsAlike = before?.groupsClaim === after.groupsClaim || session.shown.groups.length === 0;
      return !(isSameSource && readsGroupsAlike && gives(after, session));
    });
    saveProvider(event, history);
  },
  identity_provider_deleted(event, history): void {
    endSessions(history, event, () => true);
    history.providers.delete(event.data.providerId);
    history.providersForPeople.set(event.data.providerId, event.streamVersion, undefined);
  },
  session_started({ data, at, streamVersion }, { keys, sessions, providers }): void {
    const { keyId, hash, scopes, groups, expiresAt, personId } = data;
    const key = { keyId, hash, scopes, groups, expiresAt, personId: personId ?? undefined, sessionId: keyId };
    // The actor of a workload's events names its provider as the principal.
    const principal = personId === null ? `workload:${providers.get(data.providerId)?.name}` : null;
    keys.set(keyId, { ...key, name: "session", principal, agentId: null, from: streamVersion });
    sessions.set(keyId, { ...data, startedAt: at });
  },
  person_suspended({ data: { personId }, at, streamVersion }, history): void {
    const earlier = history.suspensions.get(personId) ?? [];
    history.suspensions.set(personId, [...earlier, { from: streamVersion, until: Infinity }]);
    for (const key of history.keys.values()) if (key.personId === personId) end(key, at);
  },
  person_resumed({ data, streamVersion }, { suspensions }): void {
    for (const span of suspensions.get(data.personId) ?? []) span.until = Math.min(span.until, streamVersion);
  },
  person_erased: null,
};

function saveProvider(
  { data, streamVersion }: CurrentEvent<"identity_provider_created" | "identity_provider_updated">,
  history: History,
): void {
  history.providers.set(data.providerId, data);
  history.providersForPeople.set(data.providerId, streamVersion, data.workloads ? undefined : true);
}

/** Whether the person was suspended at any catalog version from `from` to `to`. */
export function wasSuspended(history: History, personId: string | undefined, from: number, to: number): boolean {
  return history.suspensions.get(personId ?? "")?.some((span) => span.from <= to && span.until > from) ?? false;
}

/** Whether the provider's entries give the session's scopes and groups, for as long as it lasts. */
export function gives({ access, sessionSeconds }: ProviderRecord, session: SessionRecord): boolean {
  const { shown, scopes, groups, expiresAt, startedAt } = session;
  const matching = access
    .filter((entry) => entry.group === null || shown.groups.includes(entry.group))
    .filter((entry) => entry.claims.every(({ hash }) => shown.claims.includes(hash)));
  const hasGroup = (name: string): boolean =>
    matching.some((entry) => entry.groups.includes(name)) ||
    (shown.groups.includes(name) && access.some((entry) => entry.group === name));
  return (
    scopes.every((scope) => matching.some((entry) => entry.scopes.includes(scope))) &&
    groups.every(hasGroup) &&
    Date.parse(expiresAt) - Date.parse(startedAt) <= sessionSeconds * 1000
  );
}

function endSessions(
  { sessions, keys }: History,
  { data, at }: CurrentEvent<"identity_provider_updated" | "identity_provider_deleted">,
  ends: (session: SessionRecord) => boolean,
): void {
  for (const session of sessions.values()) {
    if (session.expiresAt <= at) sessions.delete(session.keyId);
    else if (session.providerId === data.providerId && ends(session)) end(keys.get(session.keyId), at);
  }
}

function end(key: KeyRecord | undefined, at: string): void {
  if (key) key.revokedAt ??= at;
}
