import type { Catalog } from "../../../catalog/state.js";
import type { SignedInPerson } from "../../../contract/access.js";
import type { Actor, JsonObject } from "../../../contract/common.js";
import type { AccessEntry } from "../../../contract/identity-providers.js";
import { cut } from "../../../kernel/problem.js";
import { required } from "../../../kernel/table.js";
import type { ItemKey } from "../../../platform/ports.js";
import { randomHex } from "../../../store/ids.js";
import { scan } from "../../../store/scan.js";
import type { Workspace } from "../../../store/workspace.js";
import { erasePerson } from "../people.js";
import { digestOfValue } from "../providers.js";
import { peoplePartition } from "./layout.js";

// What the log must not hold, because it cannot be erased: names and addresses (under each person's id), the values
// of access entries' claims (under their digests), and the salt of those digests. All of it goes into backups.

export type Profile = Pick<SignedInPerson, "email" | "name">;
export type ClaimValues = Map<string, string | number | boolean>;

const NOBODY: Profile = { email: null, name: null };

function keyOf({ id }: Workspace, sort: string): ItemKey {
  return { partition: peoplePartition(id), sort };
}

/** Made with the first provider. A second salt would turn every person, suspended ones too, into somebody new. */
export async function saltOf(workspace: Workspace): Promise<string> {
  const { items } = workspace.platform;
  const hasHadProvider = workspace.catalog.identityProviders.order.length > 0;
  const stored = await items.get(keyOf(workspace, "salt"));
  if (stored?.aside) return stored.aside;
  if (hasHadProvider) throw new Error(`The salt of people's ids in ${workspace.id} is gone. Restore a backup.`);
  const salt = { ...keyOf(workspace, "salt"), value: "", aside: randomHex() + randomHex() };
  return ((await items.putIfAbsent(salt)) ?? salt).aside as string;
}

export async function profileOf(workspace: Workspace, personId: string): Promise<Profile> {
  if (workspace.catalog.people.byId.get(personId)?.erased !== false) return NOBODY;
  const stored = await workspace.platform.items.get(keyOf(workspace, personId));
  return stored?.aside ? (JSON.parse(stored.aside) as Profile) : NOBODY;
}

/**
 * Saves a person's name and address, then deletes them again if the person has been erased. An erasure commits its
 * event and then deletes, so whichever comes first, a sign-in that races with it leaves no name behind.
 */
export async function saveProfile(workspace: Workspace, personId: string, claims: JsonObject): Promise<Profile> {
  const text = (value: unknown): string | undefined =>
    typeof value === "string" && value.trim() !== "" ? cut(value.toWellFormed(), 320) : undefined;
  const before = await profileOf(workspace, personId);
  const profile = {
    email: text(claims.email) ?? before.email,
    name: text(claims.name) ?? before.name ?? text(claims.preferred_username) ?? null,
  };
  const item = { ...keyOf(workspace, personId), value: "", aside: JSON.stringify(profile) };
  await workspace.platform.items.putIfHigher({ ...item, rank: workspace.catalog.version });
  await workspace.refresh();
  if (workspace.catalog.people.byId.get(personId)?.erased) await eraseProfile(workspace, personId);
  return profile;
}

export async function erasePersonNow(workspace: Workspace, actor: Actor, personId: string): Promise<void> {
  const person = required(workspace.catalog.people, "person", personId);
  // Delete before the commit too, so that after a crash the log cannot say "erased" while the name is still stored.
  await eraseProfile(workspace, personId);
  await workspace.changeCatalog({ actor }, () => erasePerson(person));
  await eraseProfile(workspace, personId);
}

/** Also erases the address or name from access entries. They go on matching, by their digests. */
async function eraseProfile(workspace: Workspace, personId: string): Promise<void> {
  const { items } = workspace.platform;
  const { aside = "{}" } = (await items.get(keyOf(workspace, personId))) ?? {};
  const theirs = Object.values(JSON.parse(aside) as Profile).map((text) => text?.toLowerCase());
  for (const [digest, value] of await claimValues(workspace)) {
    if (theirs.includes(String(value).toLowerCase())) await items.delete(keyOf(workspace, digest));
  }
  await items.delete(keyOf(workspace, personId));
  await items.scrub?.();
}

/** Only for showing the entries. Matching needs just the digests. */
export async function claimValues({ id, platform }: Workspace): Promise<ClaimValues> {
  const values: ClaimValues = new Map();
  for await (const item of scan(platform.items, peoplePartition(id), { after: "sha256:", before: "sha256;" })) {
    if (item.aside) values.set(item.sort, JSON.parse(item.aside));
  }
  return values;
}

export async function saveClaimValues(workspace: Workspace, salt: string, access: AccessEntry[]): Promise<void> {
  const claims = access.flatMap((entry) => Object.entries(entry.claims ?? {}));
  const rank = workspace.platform.now();
  await Promise.all(
    claims.map(async ([name, value]) => {
      const digest = digestOfValue(salt, name, value);
      const item = { ...keyOf(workspace, digest), value: "", aside: JSON.stringify(value), rank };
      if (digest !== value) await workspace.platform.items.putIfHigher(item);
    }),
  );
}

/** Runs a change of providers, and then deletes the values that no entry names any more. */
export async function droppingUnusedValues<T>(workspace: Workspace, change: () => Promise<T>): Promise<T> {
  const before = claimsInUse(workspace.catalog);
  const result = await change();
  const after = claimsInUse(workspace.catalog);
  const unused = [...before].filter((digest) => !after.has(digest));
  await Promise.all(unused.map((digest) => workspace.platform.items.delete(keyOf(workspace, digest))));
  if (unused.length > 0) await workspace.platform.items.scrub?.();
  return result;
}

function claimsInUse({ identityProviders }: Catalog): Set<string> {
  const entries = [...identityProviders.byId.values()].flatMap(({ access }) => access);
  return new Set(entries.flatMap(({ claims }) => claims.map(({ hash }) => hash)));
}
