import type { CallToolResult, ListToolsResult, Tool } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { JsonObject } from "../../shared/contract/common.js";
import { MakeCall } from "../../shared/contract/runs.js";
import { derivedId } from "../../shared/digest.js";
import { describeTarget } from "../../shared/operations/definitions.js";
import { notFound, Problem } from "../../shared/problem.js";
import { refuseFinished } from "../../shared/runs/admission.js";
import type { Call, Scene } from "../../shared/runs/state.js";
import { listTargets } from "../../shared/runs/targets.js";
import { newId } from "../../shared/store/ids.js";
import { partitionOf } from "../../shared/store/layout.js";
import { parse } from "../api/input.js";
import type { McpRequest } from "../api/routes/mcp.js";
import { waitFor } from "../api/waiting.js";
import { isClientTool, passOn } from "./calls.js";
import { presentTurn, runOfAgent, runOfKey } from "./connection.js";
import { guarded } from "./faults.js";
import { pageOf } from "./pages.js";
import { RESUME, resultOf } from "./results.js";
import { errorResult, type ToolCall, type ToolSource } from "./server.js";

/** Large, since some hosts read only the first page. */
const TOOLS_A_PAGE = 1000;

const Resume = z.object({ runId: z.string(), callId: z.string() });

const RESUME_TOOL: Tool = {
  name: RESUME,
  description: "Get the outcome of an earlier call that answered that it had not ended yet. It starts nothing.",
  inputSchema: {
    type: "object",
    properties: { runId: { type: "string" }, callId: { type: "string" } },
    required: ["runId", "callId"],
  },
  annotations: { readOnlyHint: true },
};

/** A run's tools. Without `runId`, the run is the key's. */
export function toolSource(request: McpRequest, runId: string | undefined): ToolSource {
  const present = async (): Promise<Scene> => presentTurn(request, runId ?? (await runOfKey(request)));
  return {
    list: guarded(async (cursor: string | undefined) => listTools(request, await present(), cursor)),
    call: guarded(async (call: ToolCall, messageId: string | number) => {
      try {
        return await callTool(request, await present(), call, messageId);
      } catch (error) {
        if (error instanceof Problem && error.status < 500) return errorResult(error.message);
        throw error;
      }
    }),
  };
}

async function listTools({ workspace }: McpRequest, scene: Scene, cursor?: string): Promise<ListToolsResult> {
  refuseFinished(scene.run);
  const targets = listTargets(scene).filter((target) => !isClientTool(target));
  const { entries, nextCursor } = pageOf(targets, cursor, TOOLS_A_PAGE);
  const described = await Promise.all(entries.map((target) => describeTarget(workspace, target)));
  const tools = described.map(
    ({ name, wireName, description, inputSchema }): Tool => ({
      name: wireName,
      title: name,
      description,
      inputSchema: withObjectProperties(inputSchema),
    }),
  );
  return { tools: cursor === undefined ? [RESUME_TOOL, ...tools] : tools, nextCursor };
}

/** JSON Schema lets a property be `true` or `false`. For one of those, a host would refuse the whole list. */
function withObjectProperties(schema: JsonObject): Tool["inputSchema"] {
  const asObject = (value: unknown): unknown => (value === true ? {} : value === false ? { not: {} } : value);
  const entries = Object.entries(schema.properties ?? {}).map(([name, value]) => [name, asObject(value)]);
  return { ...schema, type: "object", properties: Object.fromEntries(entries) };
}

async function callTool(
  request: McpRequest,
  { run }: Scene,
  call: ToolCall,
  messageId: string | number,
): Promise<CallToolResult> {
  if (call.name === RESUME) return resume(request, parse(Resume, call.arguments, `input of ${RESUME}`), run.id);
  // Message ids start again with each connection, so one names a call only beside an Idempotency-Key.
  const mark = request.author.request;
  const callId = mark ? derivedId("call", mark.id, String(messageId)) : newId("call");
  const made = await passOn(request, run.id, parse(MakeCall, { ...call, callId }, "call"));
  // A task whose result is queued is not waited for.
  const scene = await awaitCall(request, run.id, made, ({ authority }) => authority?.capability.delivery === "queue");
  return resultOf(request, scene, callIn(scene, made), true);
}

async function resume(
  request: McpRequest,
  { runId, callId }: z.infer<typeof Resume>,
  presentRunId: string,
): Promise<CallToolResult> {
  const waited = await awaitCall(request, runId, callId, ({ held }) => held !== undefined);
  const scene = callIn(waited, callId).held ? await presentTurn(request, runId) : waited;
  return resultOf(request, scene, callIn(scene, callId), runId === presentRunId);
}

function awaitCall(
  request: McpRequest,
  runId: string,
  callId: string,
  isEnough: (call: Call) => boolean,
): Promise<Scene> {
  return waitFor(request, {
    seconds: request.query.wait,
    partition: partitionOf(request.workspace.id, runId),
    runId,
    read: () => runOfAgent(request, runId),
    isReady: (scene) => !scene.run.open.has(callIn(scene, callId)) || isEnough(callIn(scene, callId)),
  });
}

function callIn({ run }: Scene, callId: string): Call {
  const call = run.calls.get(callId);
  if (!call) throw notFound("call", callId);
  return call;
}
