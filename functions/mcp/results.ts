import type { CallToolResult, ImageContent, TextContent } from "@modelcontextprotocol/server";
import { type Image, splitImages } from "../../shared/contract/images.js";
import { type Call as CallView, isOpen } from "../../shared/contract/runs.js";
import { siteOf } from "../../shared/features/identity/io/site.js";
import { callView } from "../../shared/features/runs/io/views.js";
import type { Call, RunContext } from "../../shared/features/runs/state.js";
import { findTarget } from "../../shared/features/runs/targets.js";
import { blockedBy } from "../../shared/features/runs/work.js";
import type { Caller } from "../api/route.js";
import type { McpRequest } from "../api/routes/mcp.js";
import { notesOnLoad, PUBLISHED_NOTE } from "./new-tools.js";
import { CALL_META, type CallMeta, RESUME } from "./server.js";

/**
 * A call's result for an MCP host. A call that has not ended is marked as an error, so that no model takes it for done.
 */
export async function resultOf(
  caller: McpRequest,
  runContext: RunContext,
  call: Call,
  isPresentRun: boolean,
): Promise<CallToolResult> {
  const view = await callView(caller.workspace, runContext.run, call);
  const { callId, status, code } = view;
  const approvalId = view.awaiting?.approvalId ?? view.approvalId;
  const runId = runContext.run.id;
  const { text, images } = isOpen(status) ? { text: notEnded(caller, runContext, call), images: [] } : outputOf(view);
  const loaded = status === "completed" && call.output?.from === "load" ? call.output.skill : undefined;
  const isPublished = call.output?.from === "proposal" && call.output.outcome === "auto_published";

  const notes: string[] = [];
  if (loaded && isPresentRun) notes.push(...(await notesOnLoad(caller, runContext, loaded.skillId, view)));
  if (loaded && !isPresentRun) notes.push("That load was in another run. Load the skill again to use it here.");
  if (isPublished && !findTarget(runContext, "load_skill")) notes.push(PUBLISHED_NOTE);
  const texts = notes.length > 0 ? [text, notes.join("\n")] : [text];

  // A call of an unavailable tool means that the host's tool list is out of date.
  const toolsChanged = loaded !== undefined || isPublished || code === "tool_not_available";
  return {
    content: [
      ...texts.map((text): TextContent => ({ type: "text", text })),
      ...images.map(({ mediaType, data }): ImageContent => ({ type: "image", mimeType: mediaType, data })),
    ],
    isError: status !== "completed",
    _meta: { [CALL_META]: { runId, callId, status, code, approvalId, toolsChanged } satisfies CallMeta },
  };
}

function outputOf({ output = null, erased }: CallView): { text: string; images: Image[] } {
  if (erased) return { text: "This call's output was erased.", images: [] };
  const { value, images } = splitImages(output);
  return { text: typeof value === "string" ? value : JSON.stringify(value), images };
}

function notEnded(caller: Caller, { run }: RunContext, call: Call): string {
  const { callId, name, authority } = call;
  const { approvalId } = blockedBy(run, call) ?? {};
  const origin = siteOf(caller.workspace.platform, caller.origin);
  const running = authority?.capability.delivery
    ? `${name} has started, and keeps its result for later. Go on meanwhile, and do not call it again.`
    : `${name} is still running, so do not call it again.`;
  const state = approvalId
    ? `${name} is waiting for a person's approval, at ${origin}/approvals/${approvalId} . Tell the user.`
    : running;
  return `${state} To pick it up again, call ${RESUME} with ${JSON.stringify({ runId: run.id, callId })}.`;
}
