import type { Catalog } from "../../catalog/state.js";
import type { IdentityProvider } from "../../contract/identity-providers.js";
import type * as api from "../../contract/people.js";
import { isUnexpired } from "../identity/keys.js";
import type { Key } from "../identity/state.js";
import { providerWarnings } from "./provider-checks.js";
import type { Person, Provider } from "./state.js";

/** `values` has each claim's value by its digest. One that was erased is shown as the digest. */
export function providerView(
  provider: Provider,
  values: Map<string, string | number | boolean>,
  redirectUri: string,
): IdentityProvider {
  const { secretName, authParams, access, revision: _, ...plain } = provider;
  return {
    ...plain,
    clientSecret: secretName && `{{secret:${secretName}}}`,
    authParams: Object.fromEntries(authParams.map(({ name, value }) => [name, value])),
    access: access.map(({ group, claims, groups, scopes }) => ({
      ...(group !== null && { group }),
      ...(claims.length > 0 && {
        claims: Object.fromEntries(claims.map(({ name, hash }) => [name, values.get(hash) ?? hash])),
      }),
      ...(groups.length > 0 && { groups }),
      scopes,
    })),
    redirectUri,
    warnings: providerWarnings(provider),
  };
}

export function personView(person: Person, profile: Pick<api.Person, "email" | "name">): api.Person {
  const { suspendedIn: _suspendedIn, erasedIn: _erasedIn, ...plain } = person;
  return { ...plain, ...profile };
}

/** The list of keys is paged by position. Sessions get positions from here up, so they follow every ordinary key. */
const FIRST_SESSION = 100_000_000_000;

/** The keys from position `from` on: ordinary keys, then unexpired sessions and the MCP keys made from them. */
export function* listedKeys({ keys }: Catalog, from: number, now: string): Generator<[place: number, key: Key]> {
  for (let place = from; place < keys.order.length; place++) {
    const key = keys.byId.get(keys.order[place] as string);
    if (key) yield [place, key];
  }
  for (const key of keys.byId.values()) {
    const place = FIRST_SESSION + key.createdIn;
    if (key.sessionId !== null && place >= from && isUnexpired(key, now)) yield [place, key];
  }
}
