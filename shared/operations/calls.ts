import * as z from "zod";
import type { JsonObject } from "../contract/common.js";
import type { MakeCall } from "../contract/runs.js";
import { canonical } from "../digest.js";
import { callHttpTool } from "../execution/http.js";
import { conflict, quote } from "../problem.js";
import { admitCall, refuseCall } from "../runs/admission.js";
import {
  type BuiltinName,
  LoadArguments,
  ProposeArguments,
  ReadFileArguments,
  SearchArguments,
} from "../runs/builtins.js";
import type { RunEvent } from "../runs/events.js";
import { loadSkill, type Opening } from "../runs/loads.js";
import { wireNameOf } from "../runs/names.js";
import { callCapability, repeatCall } from "../runs/release.js";
import type { Call, Run, Scene } from "../runs/state.js";
import type { Author, Workspace } from "../store/workspace.js";
import { argumentFault } from "./definitions.js";
import { draftProposal, finishProposal } from "./proposals.js";
import { loadBySlug, searchSkills } from "./search.js";
import { readSkillFile } from "./skill-files.js";
import { answering, perform } from "./work.js";

export interface MadeCall {
  run: Run;
  call: Call;
  /** This very command authorized a `client` call. It is true once only. */
  authorized: boolean;
  /** This very command handed it to the worker. */
  queued: boolean;
}

/** The one way in which a call is made, whoever drives the run. The run must be settled first. */
export async function makeCall(
  workspace: Workspace,
  { actor }: Author,
  runId: string,
  input: MakeCall,
): Promise<MadeCall> {
  // No idempotency key: `callId` is what makes a call happen once.
  const { events } = await workspace.changeRun({ actor }, runId, (scene) => decideCall(workspace, scene, input));
  const { run } = await workspace.scene(runId);
  const call = run.calls.get(input.callId) as Call;
  await finishProposal(workspace, run, call, { actor });
  const first = events[0]?.type;
  if (first === "call_started") await perform(workspace, { run, call, start: 1 }, answering(callHttpTool));
  return {
    run,
    call,
    authorized: first === "call_authorized" && call.status === "running",
    queued: first === "call_queued",
  };
}

async function decideCall(
  workspace: Workspace,
  scene: Scene,
  { callId, name, arguments: given }: MakeCall,
): Promise<RunEvent[]> {
  const input = given ?? {};
  const known = scene.run.calls.get(callId);
  if (known) {
    await refuseAnotherCall(workspace, scene, known, name, input);
    return repeatCall(scene, known);
  }
  const isObject = typeof input === "object" && !Array.isArray(input);
  const payload = isObject && Object.keys(input).length === 0 ? undefined : { arguments: input };
  const admission = admitCall(scene, { callId, name, payload });
  if ("refusal" in admission) return admission.refusal;

  const { target } = admission;
  const call: Opening = { callId, name: target.name, payload };
  if (!isObject) return refuseArguments(scene, call, "They must be a JSON object.");
  if (target.is === "skill") return loadSkill(scene, call, target.offer);
  if (target.is === "builtin") return BUILTIN_CALLS[target.name](workspace, scene, call, input);
  const fault = await argumentFault(workspace, target, input as JsonObject);
  return fault === undefined ? callCapability(scene, call, target.callable) : refuseArguments(scene, call, fault);
}

type BuiltinCall<Input> = (workspace: Workspace, scene: Scene, call: Opening, input: Input) => Promise<RunEvent[]>;

function checked<Input>(schema: z.ZodType<Input>, decide: BuiltinCall<Input>): BuiltinCall<object> {
  return async (workspace, scene, call, input) => {
    // Models often write null for what they leave out.
    const parsed = schema.safeParse(Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null)));
    if (!parsed.success) return refuseArguments(scene, call, z.prettifyError(parsed.error));
    return decide(workspace, scene, call, parsed.data);
  };
}

const BUILTIN_CALLS: Record<BuiltinName, BuiltinCall<object>> = {
  search_skills: checked(SearchArguments, searchSkills),
  load_skill: checked(LoadArguments, loadBySlug),
  propose_skill: checked(ProposeArguments, draftProposal),
  read_skill_file: checked(ReadFileArguments, readSkillFile),
};

function refuseArguments(scene: Scene, call: Opening, fault: string): RunEvent[] {
  return refuseCall(scene, call, "invalid_arguments", `The arguments of ${call.name} are not valid. ${fault}`);
}

export async function refuseAnotherCall(
  workspace: Workspace,
  { run }: Scene,
  call: Call,
  name: string,
  input: unknown,
): Promise<void> {
  const stored = call.argumentsAt ? await workspace.payload(run, call.argumentsAt) : {};
  // Erased arguments cannot be compared, and their run is finished.
  const sameArguments = !stored || canonical(stored.arguments ?? {}) === canonical(input);
  const sameName = [name, wireNameOf(name)].includes(call.name) || name === wireNameOf(call.name);
  if (sameName && sameArguments) return;
  throw conflict(
    "call_id_reused",
    `The callId ${quote(call.callId)} was used with ${sameName ? "other arguments" : "another name"}. Give each call its own id.`,
  );
}
