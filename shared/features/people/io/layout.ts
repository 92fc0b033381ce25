import type { ItemKey } from "../../../platform/ports.js";
import { partitionOf } from "../../../store/layout.js";

// Where this feature's items are stored. These keys are permanent.

/** Names, addresses, the values of claims, and the salt. Each is erasable text, and goes into backups. */
export function peoplePartition(workspaceId: string): string {
  return partitionOf(workspaceId, "people");
}

/** The encrypted refresh token of a command line's session. */
export function renewalKey(workspaceId: string, sessionId: string, part: "token" | "used"): ItemKey {
  return { partition: partitionOf(workspaceId, "renewals", sessionId), sort: part };
}

/** A code of `skillgate login`, for ten minutes. */
export function loginKey(workspaceId: string, code: string, part: "request" | "lock" | "taken" | "outcome"): ItemKey {
  // As people may type it: "wdjb mjht" is WDJB-MJHT.
  return { partition: partitionOf(workspaceId, "logins", code.toUpperCase().replace(/[^A-Z]/g, "")), sort: part };
}

/** Which workspace took an ID token, until the token expires. */
export function usedTokenKey(hash: string): ItemKey {
  return { partition: `id-tokens#${hash}`, sort: "workspace" };
}
