import type { DesktopIntegration } from "../../contract/integrations.js";
import { webUrl } from "../browser/domains.js";
import { hostOf } from "../hosts.js";

const PORTS = { vnc: 5900, rdp: 3389, browser: 443 };

/** Where a desktop is. For the browser transport `url` is the page to open. Undefined if `host` names no host. */
export function addressOf({ transport, host, port }: DesktopIntegration): { url: URL; port: number } | undefined {
  const page = transport === "browser" ? webUrl(host.trim()) : undefined;
  if (page) {
    if (port !== undefined) page.port = String(port);
    return { url: page, port: Number(page.port || (page.protocol === "https:" ? 443 : 80)) };
  }
  const name = hostOf(host);
  if (name === undefined) return undefined;
  const chosen = port ?? Number(/^(?:[^:]+|\[.*\]):(\d+)$/.exec(host.trim())?.[1] ?? PORTS[transport]);
  return { url: new URL(`${[443, 8443].includes(chosen) ? "https" : "http"}://${name}:${chosen}`), port: chosen };
}
