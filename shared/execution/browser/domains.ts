import { hostOf } from "../hosts.js";

export interface Domain {
  host: string;
  below: boolean;
  port: number | undefined;
}

export function domainIn(entry: string): Domain | undefined {
  const text = entry.trim().replace(/^https?:\/\//i, "");
  const below = text.startsWith("*.");
  const rest = below ? text.slice("*.".length) : text;
  const host = hostOf(rest);
  const port = /^(?:[^:]+|\[.*\]):(\d+)\/?$/.exec(rest)?.[1];
  return host === undefined ? undefined : { host, below, port: port === undefined ? undefined : Number(port) };
}

/** Whether this can be an entry of `browser_allowed_domains`: `example.com`, `*.example.com` or `example.com:8443`. */
export function isDomain(entry: string): boolean {
  return domainIn(entry) !== undefined;
}

export function webUrl(text: string): URL | undefined {
  return URL.canParse(text) && /^https?:$/.test(new URL(text).protocol) ? new URL(text) : undefined;
}

/** No entries means the start URL's host alone, with its port if it names one. */
export function domainsOf(entries: readonly string[], start: URL | undefined): readonly string[] {
  return entries.length > 0 || !start ? entries : [start.host];
}

/** An entry without a port allows every port. `*.example.com` allows example.com and every name below it. */
export function isAllowed(domains: readonly string[], url: URL): boolean {
  const host = url.hostname.replace(/\.$/, "");
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  return domains.map(domainIn).some((domain) => {
    if (!domain || (domain.port ?? port) !== port) return false;
    return host === domain.host || (domain.below && host.endsWith(`.${domain.host}`));
  });
}
