import type { LookupFunction } from "node:net";
import { CallFailure } from "../failure.js";
import { guardedLookup } from "../guard.js";
import type { Redactor } from "../redaction.js";
import { isAllowed } from "./domains.js";

/** Where a browser may go, and what Skillgate adds on the way. */
export interface Policy {
  domains: readonly string[];
  allowedHosts: readonly string[];
  /** Header names are in lower case. */
  credentials?: { origin: string; headers: Record<string, string> };
  redactor: Redactor;
}

export interface Passage {
  headers: Record<string, string>;
  /** Answers only the addresses that passed the guard. */
  lookup: LookupFunction;
}

/** How one request may be sent. Each step of a redirect asks anew, so credentials never follow one. */
export async function passageTo(url: URL, { domains, allowedHosts, credentials }: Policy): Promise<Passage> {
  if (!isAllowed(domains, url)) {
    throw new CallFailure(
      "domain_not_allowed",
      `The browser was stopped on its way to ${url.host}, which is outside the allowed domains ` +
        `(${domains.join(", ")}). Nothing was sent to it. An admin can add it to browser_allowed_domains.`,
    );
  }
  return {
    headers: credentials?.origin === url.origin ? credentials.headers : {},
    lookup: await guardedLookup(url.hostname, allowedHosts),
  };
}
