import type { DesktopIntegration } from "../../contract/integrations.js";
import { domainIn, webUrl } from "../browser/domains.js";

const PORTS = { vnc: 5900, rdp: 3389, browser: 443 };

/** Where a desktop is. For the browser transport `url` is the page to open. Undefined if `host` names no host. */
export function addressOf({ transport, host, port }: DesktopIntegration): { url: URL; port: number } | undefined {
  const page = transport === "browser" ? webUrl(host.trim()) : undefined;
  if (page) {
    if (port !== undefined) page.port = String(port);
    return { url: page, port: Number(page.port || (page.protocol === "https:" ? 443 : 80)) };
  }
  const domain = domainIn(host);
  if (!domain || domain.below) return undefined;
  const chosen = port ?? domain.port ?? PORTS[transport];
  return {
    url: new URL(`${[443, 8443].includes(chosen) ? "https" : "http"}://${domain.host}:${chosen}`),
    port: chosen,
  };
}
