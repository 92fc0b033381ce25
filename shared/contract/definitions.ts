import * as z from "zod";
import { JsonObject, Name } from "./common.js";

const Url = z
  .string()
  .max(2048)
  .regex(/^https?:\/\/\S+$/i, "must be an http:// or https:// URL with no spaces");
export const RequestHeaders = z.record(
  z.string().regex(/^[!#$%&'*+.^_`|~0-9A-Za-z-]{1,128}$/, "is not a header name"),
  z
    .string()
    .max(4096)
    .regex(/^[\t\x20-\x7e]*$/, "must be one line of ASCII text"),
);

export const HttpRequest = z.strictObject({
  method: z.enum(["GET", "POST", "PUT", "PATCH", "DELETE"]),
  url: Url,
  headers: RequestHeaders.optional(),
});
export type HttpRequest = z.infer<typeof HttpRequest>;

export const McpRequest = z.strictObject({
  url: Url,
  tool: z.string().min(1).max(128),
  headers: RequestHeaders.optional(),
});
export type McpRequest = z.infer<typeof McpRequest>;

const described = { name: Name, description: z.string().min(1).max(8192), inputSchema: JsonObject.optional() };
const tool = { ...described, approvalRequired: z.boolean().optional() };

/** A saved tool or an inline one. Its digest covers every field. */
export const ToolDefinition = z
  .discriminatedUnion("type", [
    z.strictObject({ ...tool, type: z.literal("client") }),
    z.strictObject({ ...tool, type: z.literal("http"), http: HttpRequest }),
    z.strictObject({ ...tool, type: z.literal("mcp"), mcp: McpRequest }),
  ])
  .meta({ id: "ToolDefinition" });
export type ToolDefinition = z.infer<typeof ToolDefinition>;

export const FlowDefinition = z
  .strictObject({
    ...described,
    target: z.discriminatedUnion("type", [
      z.strictObject({ type: z.literal("http"), url: Url, headers: RequestHeaders.optional() }),
      z.strictObject({
        type: z.literal("stateMachine"),
        arn: z
          .string()
          .regex(/^arn:[\w-]+:states:[\w-]+:\d{12}:stateMachine:[\w.:-]{1,160}$/, "is not a state machine's ARN"),
      }),
    ]),
  })
  .meta({ id: "FlowDefinition" });
export type FlowDefinition = z.infer<typeof FlowDefinition>;

/** What a manifest asks for under `runtype.capabilities`. A reference is an id or a name. */
export const DeclaredCapabilities = z.object({
  toolIds: z.array(z.string()),
  flowIds: z.array(z.string()),
  agentIds: z.array(z.string()),
  inlineTools: z.array(ToolDefinition),
});
export type DeclaredCapabilities = z.infer<typeof DeclaredCapabilities>;
