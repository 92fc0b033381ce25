import { type Command, Option } from "commander";
import type { Skillgate } from "../../sdk/client.js";
import type { Tool } from "../../shared/contract/capabilities.js";
import type { JsonObject } from "../../shared/contract/common.js";
import { group } from "../command.js";
import { addDefinitionCommands } from "../definitions.js";
import { jsonOption } from "../input/document.js";
import { given, header } from "../input/values.js";
import { block, brief, fields, sections } from "../output/layout.js";

interface ToolFlags {
  description?: string;
  type?: Tool["type"];
  inputSchema?: string;
  approvalRequired?: boolean;
  endpoint?: string;
  method?: string;
  mcpTool?: string;
  header?: Record<string, string>;
}

export function addTools(program: Command): void {
  addDefinitionCommands(group(program, "tools", "Define the tools that skills and agents refer to"), {
    noun: "tool",
    hasOwners: true,
    resource: (client: Skillgate): Skillgate["tools"] => client.tools,
    addFlags,
    fromFlags,
    setsPart: setsRequest,
    defaults: { type: "client" },
    columns: { name: "name", id: "id", type: "type", description: (tool: Tool): string => brief(tool.description) },
    describe,
  });
}

function addFlags(command: Command): Command {
  const type = new Option(
    "--type <type>",
    "the tool's type (default: http with --endpoint, mcp with --mcp-tool, otherwise client)",
  );
  return command
    .option("--description <text>", "the description that the model reads")
    .addOption(type.choices(["client", "http", "mcp"]))
    .option("--input-schema <json>", "a JSON Schema for its arguments, or @FILE")
    .option("--approval-required", "a person approves each call")
    .option("--no-approval-required", "calls need no approval of their own")
    .option("--endpoint <url>", "the URL of an http or mcp tool")
    .option("--method <method>", "an http tool's method (POST for a new tool)")
    .option("--mcp-tool <name>", "the tool's name on the MCP server")
    .option("--header <header>", '"Name: value"; repeat it for more', header);
}

async function fromFlags(flags: ToolFlags, base: Partial<Tool>): Promise<JsonObject> {
  const { description, approvalRequired, endpoint: url, method, mcpTool: tool, header: headers } = flags;
  const type = flags.type ?? base.type ?? (tool ? "mcp" : url ? "http" : undefined);
  const request = given({ url, method: method?.toUpperCase(), tool, headers });
  const inputSchema = await jsonOption("--input-schema", flags.inputSchema);
  const changes: JsonObject = { description, type, approvalRequired, inputSchema };
  if (!setsRequest(flags)) return changes;
  if (type === "http") return { ...changes, http: { method: "POST", ...base.http, ...request } };
  if (type === "mcp") return { ...changes, mcp: { ...base.mcp, ...request } };
  throw new Error("A client tool makes no request. Add --type http or --type mcp, and --endpoint.");
}

function setsRequest({ endpoint, method, mcpTool, header }: ToolFlags): boolean {
  return (endpoint ?? method ?? mcpTool ?? header) !== undefined;
}

function describe(tool: Tool): string {
  const { name, id, type, approvalRequired, http, mcp, owners, digest, description, inputSchema } = tool;
  return sections(
    fields({
      Tool: name,
      Id: id,
      Type: type,
      Approval: approvalRequired ? "required for each call" : null,
      Request: http ? `${http.method} ${http.url}` : mcp && `${mcp.tool} at ${mcp.url}`,
      Headers: (http ?? mcp)?.headers,
      Owners: owners,
      Digest: digest,
    }),
    block("Description", description),
    block("Input schema", inputSchema),
  );
}
