import type { Session } from "../../../contract/sessions.js";
import type { NewEvent } from "../../../events/types.js";
import { sha256Hex } from "../../../kernel/digest.js";
import { notFound } from "../../../kernel/problem.js";
import { find } from "../../../kernel/table.js";
import { newId, newToken } from "../../../store/ids.js";
import type { Workspace } from "../../../store/workspace.js";
import { KEY_PREFIX } from "../../identity/io/workspaces.js";
import { personIdOf, saltedDigest } from "../access.js";
import { badToken, type Identity, type NewSession, startSession } from "../sessions.js";
import type { Provider } from "../state.js";
import { saltOf, saveProfile } from "./beside-log.js";
import { usedTokenKey } from "./layout.js";
import type { Vouched } from "./oidc.js";

/** The last time that ISO 8601 writes with four digits, after which times would no longer compare as text. */
const END_OF_TIME = Date.parse("9999-12-31T00:00:00Z");

export function loadOidc(): Promise<typeof import("./oidc.js")> {
  return import("./oidc.js");
}

/** A copy, because the catalog's own row changes in place while a request waits for the provider. */
export function providerNamed({ catalog }: Workspace, reference: string): Provider {
  const provider = find(catalog.identityProviders, reference);
  if (!provider) throw notFound("identity provider", reference);
  return { ...provider };
}

/** A session with a new key, for whoever holds the token. */
export async function openSession(
  workspace: Workspace,
  provider: Provider,
  vouched: Vouched,
  limits: Pick<NewSession, "scopes" | "seconds"> = {},
): Promise<Session> {
  const { secret, hash } = newToken(KEY_PREFIX, workspace.id);
  const session = await recordSession(workspace, provider, vouched, { ...limits, keyId: newId("key"), hash });
  return { key: secret, ...session };
}

/**
 * The commit that starts the session also uses the token up. Two requests with one token, on any two Lambdas, race
 * for the same place in the catalog's stream, and the loser decides again and is refused.
 */
export async function recordSession(
  workspace: Workspace,
  provider: Provider,
  { claims, idToken }: Vouched,
  session: NewSession,
): Promise<Omit<Session, "key">> {
  const salt = await saltOf(workspace);
  // One signature can be written in several ways, so a token is known by the part that was signed.
  const signed = idToken?.slice(0, idToken.lastIndexOf("."));
  // `exp` may have a fraction, and the store takes only whole milliseconds.
  const expiry = Math.min(Math.max(0, Math.floor(Number(claims.exp) * 1000)), END_OF_TIME);
  const token = signed && { hash: saltedDigest(salt, "token", signed), expiresAt: new Date(expiry).toISOString() };
  const identity: Identity = { provider, claims, salt, token: token || null };
  const personId = provider.workloads ? undefined : personIdOf(salt, claims.iss, claims.sub);
  const actor = { type: "key" as const, keyId: session.keyId, personId };

  await workspace.refresh();
  const { events } = await workspace.changeCatalog({ actor }, async (catalog, now) => {
    const decided = startSession(catalog, identity, session, now);
    if (signed) await keepToWorkspace(workspace, signed, expiry);
    return decided;
  });
  const { expiresAt, scopes, groups } = (events[0] as NewEvent<"session_started">).data;
  const person = personId && { id: personId, ...(await saveProfile(workspace, personId, claims)), groups };
  return { expiresAt, scopes, person: person || null };
}

/** Two workspaces may trust the same client of the same issuer. A token works only in the first that takes it. */
async function keepToWorkspace({ id, platform }: Workspace, signed: string, expiresAt: number): Promise<void> {
  const first = await platform.items.putIfAbsent({ ...usedTokenKey(sha256Hex(signed)), value: id, expiresAt });
  if (first && first.value !== id) throw badToken("it was exchanged before");
}
