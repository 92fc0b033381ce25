import { createHmac } from "node:crypto";
import type { Scope } from "../../contract/access.js";
import type { JsonObject } from "../../contract/common.js";
import type { AccessEntry, Shown } from "../../events/people-events.js";
import type { ProviderFields } from "./state.js";

// What does a token give? First `shownBy` keeps the parts of it that the provider's entries name. Then `accessFor`
// finds the entries that match. The log holds the first result, so the second can be worked out again later.

export interface Access {
  scopes: Scope[];
  groups: string[];
}

export function saltedDigest(salt: string, ...parts: string[]): string {
  return `sha256:${createHmac("sha256", salt).update(JSON.stringify(parts)).digest("hex")}`;
}

/** Values compare as text, so `123` in YAML matches GitHub's `"123"`. In an address, A to Z match a to z. */
export function claimDigest(salt: string, name: string, value: string | number | boolean): string {
  const text = String(value);
  return saltedDigest(salt, "claim", name, name === "email" ? text.replace(/[A-Z]/g, (c) => c.toLowerCase()) : text);
}

/** A person's id depends only on the issuer and `sub`, so it stays the same across providers and after an erasure. */
export function personIdOf(salt: string, issuer: string, sub: string): string {
  return `person_${saltedDigest(salt, "person", issuer, sub).slice(-32)}`;
}

export function shownBy({ access, groupsClaim }: ProviderFields, claims: JsonObject, salt: string): Shown {
  const tokenGroups = new Set(valuesOf(claims, groupsClaim).map(String));
  const named = access.flatMap((entry) => entry.claims);
  const tokenClaims = new Set(
    unique(named.map(({ name }) => name))
      .filter((name) => name !== "email" || claims.email_verified === true)
      .flatMap((name) => valuesOf(claims, name).map((value) => claimDigest(salt, name, value))),
  );
  return {
    groups: unique(access.flatMap(({ group }) => (group !== null && tokenGroups.has(group) ? group : []))),
    claims: unique(named.flatMap(({ hash }) => (tokenClaims.has(hash) ? hash : []))),
  };
}

export function accessFor(entries: AccessEntry[], shown: Shown): Access {
  const matching = entries.filter(
    ({ group, claims }) =>
      (group === null || shown.groups.includes(group)) && claims.every(({ hash }) => shown.claims.includes(hash)),
  );
  const namedGroups = shown.groups.filter((name) => entries.some(({ group }) => group === name));
  return {
    scopes: unique(matching.flatMap(({ scopes }) => scopes)),
    groups: unique([...namedGroups, ...matching.flatMap(({ groups }) => groups)]),
  };
}

function valuesOf(claims: JsonObject, name: string): (string | number | boolean)[] {
  const values: unknown[] = Object.hasOwn(claims, name) ? [claims[name]].flat() : [];
  return values.filter((value) => typeof value === "string" || typeof value === "number" || typeof value === "boolean");
}

export function unique<T>(values: T[]): T[] {
  return [...new Set(values)];
}
