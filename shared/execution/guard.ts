import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { CallFailure } from "./failure.js";
import { isListed, isPublicAddress } from "./hosts.js";

/**
 * The addresses at which a host may be reached. Connect to these and no others: a second lookup could answer
 * differently.
 */
export async function permittedAddresses(hostname: string, allowedHosts: readonly string[]): Promise<LookupAddress[]> {
  const bare = hostname.replace(/^\[(.*)\]$/, "$1");
  const family = isIP(bare);
  const addresses = family === 0 ? await lookup(bare, { all: true }) : [{ address: bare, family }];
  if (isListed(allowedHosts, hostname) || addresses.every(({ address }) => isPublicAddress(address))) return addresses;
  throw new CallFailure(
    "host_not_allowed",
    `${hostname} is a private address, so nothing was sent to it. An operator can allow it with --allow-host ${bare} (on AWS, allowedHosts).`,
  );
}
