import type {
  CreateIntegration,
  DesktopIntegration,
  Integration,
  RestIntegration,
} from "../../../shared/contract/integrations.js";
import { headersIn, headersText, objectIn, objectText } from "../../forms/parse.js";

export type EndpointDraft = Omit<RestIntegration["endpoints"][number], "input_schema"> & { input_schema: string };

export interface Draft
  extends Record<
    "name" | "base_url" | "headers" | "host" | "port" | "username" | "password" | "width" | "height",
    string
  > {
  protocol: Integration["protocol"];
  transport: DesktopIntegration["transport"];
  endpoints: EndpointDraft[];
}

export const NEW_ENDPOINT: EndpointDraft = { name: "", method: "GET", path: "", description: "", input_schema: "" };

export function draftOf(integration?: Integration): Draft {
  const rest = integration?.protocol === "rest" ? integration : undefined;
  const desktop = integration?.protocol === "desktop" ? integration : undefined;
  return {
    name: integration?.name ?? "",
    protocol: integration?.protocol ?? "rest",
    base_url: rest?.base_url ?? "",
    headers: headersText(rest?.headers),
    endpoints:
      rest?.endpoints.map((endpoint) => ({ ...endpoint, input_schema: objectText(endpoint.input_schema) })) ?? [],
    transport: desktop?.transport ?? "vnc",
    host: desktop?.host ?? "",
    port: String(desktop?.port ?? ""),
    username: desktop?.username ?? "",
    password: desktop?.password ?? "",
    width: String(desktop?.width ?? 1280),
    height: String(desktop?.height ?? 800),
  };
}

export function definitionOf(draft: Draft): CreateIntegration {
  const { protocol, transport } = draft;
  const name = draft.name.trim();
  if (protocol === "rest") {
    const endpoints = draft.endpoints.map((endpoint, index) => ({
      ...endpoint,
      name: endpoint.name.trim(),
      path: endpoint.path.trim(),
      input_schema: objectIn(endpoint.input_schema, `endpoints.${index}.input_schema`) ?? undefined,
    }));
    return {
      name,
      protocol,
      base_url: draft.base_url.trim(),
      headers: headersIn(draft.headers, "headers") ?? {},
      endpoints,
    };
  }
  return {
    name,
    protocol,
    transport,
    host: draft.host.trim(),
    port: draft.port === "" ? undefined : Number(draft.port),
    username: draft.username.trim() || undefined,
    password: draft.password.trim() || undefined,
    width: Number(draft.width),
    height: Number(draft.height),
  };
}
