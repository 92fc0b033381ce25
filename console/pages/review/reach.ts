import type { JsonObject } from "../../../shared/contract/common.js";

export interface Destination {
  /** The tool that goes there, where that is not the capability itself. */
  via?: string;
  method?: string;
  address: string;
  /** As a request would resolve it, so that `good.example@evil.example` and look-alike letters show for what they are. */
  host?: string;
}

interface Reach {
  destinations: Destination[];
  secrets: string[];
  contextKeys: string[];
}

interface Endpoint {
  method?: string;
  url?: string;
  arn?: string;
  tool?: string;
  headers?: Record<string, string>;
}

/** Where a subagent's and a task skill's definitions hold further ones. */
const NESTED = ["tools", "flows", "reaches", "static_tools"];

/** Where a capability sends requests, and what it fills into them. */
export function reachOf(definition: JsonObject): Reach {
  const endpoints = endpointsIn(definition);
  const filled = endpoints.flatMap(({ url = "", headers = {} }) => [url, ...Object.values(headers)]).join("\n");
  const named = (pattern: RegExp): string[] => [
    ...new Set(Array.from(filled.matchAll(pattern), ([, name]) => name as string)),
  ];
  const destinations = endpoints.map(({ via, method, url, arn = "", tool }) => ({
    via,
    method: method ?? (tool && `MCP ${tool}`),
    address: url ?? arn,
    host: url && URL.canParse(url) ? new URL(url).host : undefined,
  }));
  return {
    destinations: [...new Map(destinations.map((one) => [JSON.stringify(one), one])).values()],
    secrets: named(/\{\{secret:([^{}]+)\}\}/g),
    contextKeys: named(/\{\{context:([^{}]+)\}\}/g),
  };
}

function endpointsIn(definition: JsonObject, via?: string): (Endpoint & { via?: string })[] {
  const { http, mcp, target, browser_start_url: url } = definition;
  const own = [http, mcp, target, url && { url }].filter(Boolean) as Endpoint[];
  const nested = NESTED.flatMap((field) => (definition[field] ?? []) as JsonObject[]);
  return [
    ...own.map((endpoint) => ({ ...endpoint, via })),
    ...nested.flatMap((one) => endpointsIn(one, String(one.name))),
  ];
}
