import type { CatalogEvent, CatalogEvolvers } from "../../catalog/events.js";
import type { Catalog } from "../../catalog/state.js";
import { Digest } from "../../contract/common.js";
import type * as api from "../../contract/identity-providers.js";
import type { AccessEntry } from "../../events/people-events.js";
import { canonical } from "../../kernel/digest.js";
import { created, refuseTakenName, revise } from "../../kernel/named.js";
import { insert, known, remove } from "../../kernel/table.js";
import type { Key } from "../identity/state.js";
import { claimDigest, unique } from "./access.js";
import { checkProvider, GITHUB, hostOf, refused } from "./provider-checks.js";
import type { Provider, ProviderFields } from "./state.js";

export interface Saving {
  author: Key;
  /** The workspace's salt, with which the values in `claims` are hashed before they enter the log. */
  salt: string;
}

export function withProviderDefaults(input: api.CreateIdentityProvider): Required<api.CreateIdentityProvider> {
  return {
    clientSecret: null,
    requestScopes: ["openid", "email", "profile"],
    authParams: {},
    groupsClaim: "groups",
    sessionSeconds: 28_800,
    workloads: hostOf(input.issuer) === GITHUB,
    access: [],
    ...input,
  };
}

/** A whole definition as it is stored. */
export function providerFields(input: api.CreateIdentityProvider, salt: string): ProviderFields {
  return withChanges({} as ProviderFields, withProviderDefaults(input), salt);
}

export function createProvider(
  catalog: Catalog,
  providerId: string,
  input: api.CreateIdentityProvider,
  { author, salt }: Saving,
): CatalogEvent[] {
  const fields = providerFields(input, salt);
  checkProvider(fields, author);
  refuseTakenName(catalog.identityProviders, "identity provider", fields.name, providerId);
  return [{ type: "identity_provider_created", data: { providerId, ...fields } }];
}

export function updateProvider(
  catalog: Catalog,
  provider: Provider,
  changes: api.UpdateIdentityProvider,
  { author, salt }: Saving,
): CatalogEvent[] {
  const { id: providerId, createdAt: _created, updatedAt: _updated, revision: _revision, ...before } = provider;
  const fields = withChanges(before, changes, salt);
  checkProvider(fields, author);
  refuseTakenName(catalog.identityProviders, "identity provider", fields.name, providerId);
  if (canonical(fields) === canonical(before)) return [];
  return [{ type: "identity_provider_updated", data: { providerId, ...fields } }];
}

export function deleteProvider({ id, name }: Provider): CatalogEvent[] {
  return [{ type: "identity_provider_deleted", data: { providerId: id, name } }];
}

function withChanges(before: ProviderFields, changes: api.UpdateIdentityProvider, salt: string): ProviderFields {
  const { clientSecret, authParams, access, ...plain } = changes;
  return {
    ...before,
    ...plain,
    ...(clientSecret !== undefined && { secretName: clientSecret && secretNameIn(clientSecret) }),
    ...(authParams && { authParams: sorted(authParams).map(([name, value]) => ({ name, value })) }),
    ...(access && { access: access.map((entry) => storedEntry(entry, salt)) }),
  };
}

function secretNameIn(clientSecret: string): string {
  const name = /^\{\{secret:([\w.-]+)\}\}$/.exec(clientSecret)?.[1];
  if (name !== undefined) return name;
  const message = "clientSecret must be {{secret:NAME}}. Save the secret itself with PUT /v1/secrets/NAME.";
  throw refused("literal_credential", "clientSecret", message);
}

function storedEntry({ group, claims = {}, groups = [], scopes }: api.AccessEntry, salt: string): AccessEntry {
  return {
    group: group ?? null,
    claims: sorted(claims).map(([name, value]) => ({ name, hash: digestOfValue(salt, name, value) })),
    groups: unique(groups),
    scopes: unique(scopes),
  };
}

/** An erased address is shown as its digest. Sending that digest back leaves the entry as it was. */
export function digestOfValue(salt: string, name: string, value: string | number | boolean): string {
  return Digest.safeParse(value).data ?? claimDigest(salt, name, value);
}

function sorted<Value>(record: Record<string, Value>): [string, Value][] {
  return Object.entries(record).sort(([one], [other]) => (one < other ? -1 : 1));
}

export const providerEvolvers = {
  identity_provider_created({ identityProviders }, { providerId, ...fields }, stamp): void {
    insert(identityProviders, { ...created(providerId, stamp), ...fields }, fields.name);
  },
  identity_provider_updated({ identityProviders }, { providerId, ...fields }, stamp): void {
    revise<Provider>(identityProviders, providerId, fields, stamp);
  },
  identity_provider_deleted({ identityProviders }, { providerId }): void {
    remove(identityProviders, providerId, known(identityProviders, providerId).name);
  },
} satisfies CatalogEvolvers;
