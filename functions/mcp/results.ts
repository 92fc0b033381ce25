import type { CallToolResult } from "@modelcontextprotocol/server";
import { type Call as CallView, isOpen } from "../../shared/contract/runs.js";
import { callView } from "../../shared/operations/views.js";
import { wireNameOf } from "../../shared/runs/names.js";
import type { Call, Scene } from "../../shared/runs/state.js";
import { findTarget } from "../../shared/runs/targets.js";
import { blockedBy } from "../../shared/runs/work.js";
import type { Caller } from "../api/route.js";
import { cannotRun, isClientTool } from "./calls.js";
import { CALL_META, type CallMeta } from "./server.js";

/** No tool of a workspace can have this as its wire name. */
export const RESUME = "tool__resume_call";

const FILES_NAMED = 100;

/** A call as a host's model is told of it. One that has not ended is an error, so that nothing takes it for done. */
export async function resultOf(
  caller: Caller,
  scene: Scene,
  call: Call,
  isPresentRun: boolean,
): Promise<CallToolResult> {
  const view = await callView(caller.workspace, scene.run, call);
  const { callId, status, code } = view;
  const approvalId = view.awaiting?.approvalId ?? view.approvalId;
  const runId = scene.run.id;
  const texts = isOpen(status) ? [notEnded(caller, scene, call)] : [outputText(view)];
  const isLoad = status === "completed" && call.output?.from === "load";
  const notes = !isLoad
    ? []
    : isPresentRun
      ? loadNotes(scene, view)
      : ["That load was in another run. Load the skill again to use it here."];
  if (notes.length > 0) texts.push(notes.join("\n"));

  const isPublished = call.output?.from === "proposal" && call.output.outcome === "auto_published";
  // A host that calls a tool that is not there has an old list.
  const toolsChanged = isLoad || isPublished || code === "tool_not_available";
  return {
    content: texts.map((text) => ({ type: "text", text })),
    isError: status !== "completed",
    _meta: { [CALL_META]: { runId, callId, status, code, approvalId, toolsChanged } satisfies CallMeta },
  };
}

function outputText({ output = null, erased }: CallView): string {
  if (erased) return "This call's output was erased.";
  return typeof output === "string" ? output : JSON.stringify(output);
}

function notEnded(caller: Caller, { run }: Scene, call: Call): string {
  const { callId, name, authority } = call;
  const { approvalId } = blockedBy(run, call) ?? {};
  const origin = caller.workspace.platform.config.publicUrl ?? caller.origin;
  const running = authority?.capability.delivery
    ? `${name} has started, and keeps its result for later. Go on meanwhile, and do not call it again.`
    : `${name} is still running, so do not call it again.`;
  const state = approvalId
    ? `${name} is waiting for a person's approval, at ${origin}/approvals/${approvalId} . Tell the user.`
    : running;
  return `${state} To pick it up again, call ${RESUME} with ${JSON.stringify({ runId: run.id, callId })}.`;
}

function loadNotes(scene: Scene, { activated = [], unavailable = [], files = [] }: CallView): string[] {
  const elsewhere = activated.filter((name) => isClientTool(findTarget(scene, wireNameOf(name))));
  const callable = activated.filter((name) => !elsewhere.includes(name)).map(wireNameOf);
  const more = files.length > FILES_NAMED ? `, and ${files.length - FILES_NAMED} more` : "";
  return [
    callable.length > 0 && `You can now call: ${callable.join(", ")}.`,
    elsewhere.length > 0 && cannotRun(elsewhere),
    unavailable.length > 0 && `It names these, which are not available: ${unavailable.join(", ")}.`,
    files.length > 0 && `Its files, for read_skill_file: ${files.slice(0, FILES_NAMED).join(", ")}${more}.`,
  ].filter((note) => note !== false);
}
