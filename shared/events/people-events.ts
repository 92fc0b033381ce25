import * as z from "zod";
import { Digest, id, Time } from "./fields.js";
import { Scope } from "./workspace-events.js";

// The log cannot be erased, so none of these holds a name, an address or a `sub`. Each digest here is salted with a
// value that is kept beside the log, so a reader of the log cannot test a guess against it.

const AccessEntry = z.object({
  group: z.string().nullable(),
  claims: z.array(z.object({ name: z.string(), hash: Digest })),
  groups: z.array(z.string()),
  scopes: z.array(Scope),
});
export type AccessEntry = z.infer<typeof AccessEntry>;

const Provider = z.object({
  providerId: id,
  name: z.string(),
  issuer: z.string(),
  clientId: z.string(),
  secretName: z.string().nullable().describe("The name of the secret that holds the client secret."),
  requestScopes: z.array(z.string()),
  authParams: z.array(z.object({ name: z.string(), value: z.string() })),
  groupsClaim: z.string(),
  sessionSeconds: z.int(),
  workloads: z.boolean(),
  access: z.array(AccessEntry),
});

const Shown = z
  .object({ groups: z.array(z.string()), claims: z.array(Digest) })
  .describe("The token's groups and claims that the provider's access entries named.");
export type Shown = z.infer<typeof Shown>;

export const peopleEvents = {
  identity_provider_created: Provider.describe("An OpenID Connect provider was connected."),
  identity_provider_updated: Provider.describe(
    "A provider, whole, after a change. The sessions that it would no longer give ended with this event.",
  ),
  identity_provider_deleted: z
    .object({ providerId: id, name: z.string() })
    .describe("A provider was deleted. Its sessions ended with this event."),
  session_started: z
    .object({
      keyId: id,
      hash: Digest,
      providerId: id,
      personId: id.nullable().describe("Null for a workload."),
      scopes: z.array(Scope),
      groups: z.array(z.string()),
      expiresAt: Time,
      shown: Shown,
      token: z
        .object({ hash: Digest, expiresAt: Time })
        .nullable()
        .describe("The ID token, which is not accepted again. Null for a renewal."),
      renews: id.optional().describe("The session that this one follows."),
    })
    .describe("A person or a workload signed in, and got a key that expires."),
  person_suspended: z
    .object({ personId: id })
    .describe("A person may not sign in. Their sessions and the keys that count as them ended with this event."),
  person_resumed: z.object({ personId: id }).describe("A suspended person may sign in again."),
  person_erased: z.object({ personId: id }).describe("A person's name and address were erased."),
};
