import { referenced } from "../catalog/state.js";
import { byName } from "../catalog/table.js";
import type { JsonObject, Warning } from "../contract/common.js";
import type { IntegrationDefinition, RestIntegration } from "../contract/integrations.js";
import type { TaskFields } from "../contract/task-skills.js";
import { domainsOf, isAllowed, isDomain, webUrl } from "../execution/browser/domains.js";
import { addressOf } from "../execution/desktop/address.js";
import { environmentOf } from "../execution/environment.js";
import { browserLack } from "../execution/screens/lack.js";
import { LIMITS } from "../limits.js";
import { refuseLiteralCredentials } from "../manifest/credentials.js";
import { checkDefinition } from "../manifest/definitions.js";
import { schemaFault, usabilityFault } from "../manifest/json-schema.js";
import { invalid, overLimit, Problem, quote } from "../problem.js";
import type { Workspace } from "../store/workspace.js";

/** The rules that the schema cannot state. Answers the fields with each integration named by its id. */
export async function checkTask(workspace: Workspace, fields: TaskFields): Promise<TaskFields> {
  checkShape(fields);
  const integration = (path: string, reference: string, protocol: string): { id: string; digest: string } => {
    const found = referenced(workspace.catalog.integrations, path, reference);
    if (found.protocol === protocol) return found;
    throw new Problem(
      422,
      "wrong_protocol",
      `${path} must name a ${protocol} integration, and ${found.name} is not one.`,
    );
  };
  const optional = (field: "browser_auth_integration" | "desktop_integration", protocol: string): string | null =>
    fields[field] === null ? null : integration(field, fields[field], protocol).id;

  const tools = fields.integration_tools.map(async ({ integration_id, endpoint_name }, index) => {
    const { id, digest } = integration(`integration_tools.${index}.integration_id`, integration_id, "rest");
    const { name, endpoints } = await workspace.json<RestIntegration>(digest);
    if (endpoints.some((endpoint) => endpoint.name === endpoint_name)) return { integration_id: id, endpoint_name };
    const message = `${name} has no endpoint ${quote(endpoint_name)}. Add it, or name another.`;
    throw new Problem(422, "unresolved_reference", message, [
      { path: `integration_tools.${index}.endpoint_name`, message },
    ]);
  });
  return {
    ...fields,
    integration_tools: await Promise.all(tools),
    browser_auth_integration: optional("browser_auth_integration", "rest"),
    desktop_integration: optional("desktop_integration", "desktop"),
  };
}

function checkShape(fields: TaskFields): void {
  const { execution_tier: tier, browser_start_url: start } = fields;
  refuseHuge(fields);
  if (tier !== "direct" && !fields.system_prompt?.trim())
    throw fault("system_prompt", `is needed for the ${tier} tier`);
  if (tier === "computer_use" && fields.desktop_integration === null)
    throw fault("desktop_integration", "is needed for the computer_use tier");
  checkArguments("input_schema", fields.input_schema);
  const unusable = fields.result_schema && usabilityFault(fields.result_schema);
  if (unusable) throw schemaProblem("result_schema", unusable);
  const page = start === null ? undefined : webUrl(start);
  if (start !== null && !page) throw fault("browser_start_url", "must be an http:// or https:// URL");
  if (start !== null) refuseLiteralCredentials({ url: start }, "browser_start_url");
  const domain = fields.browser_allowed_domains.find((given) => !isDomain(given));
  if (domain !== undefined)
    throw fault("browser_allowed_domains", `holds ${quote(domain)}, which is not a host's name`);
  refuseDoubles("static_tools", fields.static_tools);
  for (const [index, { name, description, input_schema, http }] of fields.static_tools.entries()) {
    checkArguments(`static_tools.${index}.input_schema`, input_schema);
    if (http) checkDefinition({ name, description, type: "http", http }, `static_tools.${index}.`);
  }
}

export function browserWarnings({ platform }: Workspace, fields: TaskFields): Warning[] {
  if (fields.execution_tier !== "browser") return [];
  const lack = browserLack(environmentOf(platform));
  const warnings: Warning[] = lack ? [{ code: "browser_unavailable", message: lack }] : [];
  const start = webUrl(fields.browser_start_url ?? "");
  if (start && !isAllowed(domainsOf(fields.browser_allowed_domains, start), start)) {
    warnings.push({
      code: "start_url_not_allowed",
      message: `Every execution will fail until ${start.hostname} is in browser_allowed_domains.`,
    });
  }
  return warnings;
}

/** Saved tools are looked up when called, so one that is missing now is only a warning. */
export function savedToolWarnings({ catalog }: Workspace, fields: TaskFields): Warning[] {
  const unusable = fields.static_tools.filter(({ name, http }) => {
    const tool = byName(catalog.tools, name);
    return !http && (!tool || tool.type === "client" || tool.approvalRequired);
  });
  if (unusable.length === 0) return [];
  const names = unusable.slice(0, 3).map(({ name }) => name);
  const message = `No saved http or mcp tool that runs without approval is named ${names.join(", ")}. Until there is one, only a test's mocks can answer.`;
  return [{ code: "unresolved_reference", message }];
}

export function checkIntegration(definition: IntegrationDefinition): void {
  refuseHuge(definition);
  if (definition.protocol === "desktop") {
    const { host, password, transport } = definition;
    if (password !== undefined && !/^\{\{secret:[\w.-]+\}\}$/.test(password)) {
      throw new Problem(
        422,
        "literal_credential",
        "The password must be {{secret:NAME}}. Save it with PUT /v1/secrets/NAME.",
      );
    }
    if (!addressOf(definition)) throw fault("host", "must be a host's name or address");
    if (transport === "browser") refuseLiteralCredentials({ url: host }, "host");
    return;
  }
  const { name, base_url, headers, endpoints } = definition;
  const check = (path: string): void =>
    checkDefinition({
      name,
      description: name,
      type: "http",
      http: { method: "GET", url: `${base_url.replace(/\/$/, "")}/${path}`, headers },
    });
  check("");
  refuseDoubles("endpoints", endpoints);
  for (const [index, { path, input_schema }] of endpoints.entries()) {
    check(path);
    checkArguments(`endpoints.${index}.input_schema`, input_schema);
  }
}

function checkArguments(path: string, schema: JsonObject): void {
  const wrong = schemaFault(schema);
  if (wrong) throw schemaProblem(path, wrong);
}

function schemaProblem(path: string, wrong: string): Problem {
  return fault(path, `is not a usable JSON Schema: ${wrong.replace(/\.$/, "")}`);
}

function refuseDoubles(path: string, named: { name: string }[]): void {
  const doubled = named.find(({ name }, index) => named.findIndex((other) => other.name === name) < index);
  if (doubled) throw fault(path, `has two entries named ${doubled.name}. Rename one`);
}

function refuseHuge(definition: object): void {
  if (Buffer.byteLength(JSON.stringify(definition)) > LIMITS.manifestBytes)
    throw overLimit("The definition is over 1 MiB. Shorten it.");
}

function fault(path: string, message: string): Problem {
  return invalid(`${path} ${message}.`, [{ path, message }]);
}
