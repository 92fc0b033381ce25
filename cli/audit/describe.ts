import type { AccessSkill, AgentAccess } from "../../shared/contract/audit.js";
import type { StreamEvent } from "../../shared/contract/events.js";
import { actorName, block, fields, sections } from "../output/layout.js";
import { visibleLine } from "../output/visible.js";
import type { Chain } from "./why.js";

const names = (list: { name: string }[]): string => list.map(({ name }) => name).join(", ") || "nothing";

export function describeChain({ runId, callId, name, authorizedBy, capability, definition, events }: Chain): string {
  const steps = events.map((event) => visibleLine(`${event.at}  ${sentenceOf(event)}`));
  const allowedBy = authorizedBy && `${authorizedBy.kind} (${authorizedBy.id})`;
  return sections(
    fields({ Call: `${name} (${callId})`, Run: runId, "Authorised by": allowedBy, Definition: capability?.digest }),
    steps.join("\n"),
    block("Definition", definition),
  );
}

function sentenceOf({ type, data, actor }: StreamEvent): string {
  const who = actorName(actor);
  switch (type) {
    case "agent_created":
    case "agent_updated":
      return `${who} gave it to the agent ${data.name}.`;
    case "skill_bound":
      return `${who} bound ${data.skillId} to ${data.agentId}.`;
    case "standing_approval_created": {
      const what = `${data.slug} version ${data.version} with ${names(data.capabilities)}`;
      return `${who} approved ${what} for every run (${data.standingApprovalId}).`;
    }
    case "run_started":
      return `${data.parent ? `The call ${data.parent.callId}` : who} started ${data.runId} of ${data.agentId}.`;
    case "approval_requested":
      return `${data.approvalId} asked ${data.kind === "load" ? "for" : "to execute"} ${names(data.capabilities)}.`;
    case "approval_decided":
      return `${actorName(data.decidedBy)} ${data.decision} ${data.approvalId}${data.reason ? `: ${data.reason}` : "."}`;
    case "agent_skill_loaded":
      return `Loaded ${data.slug} version ${data.version} (${data.digest}), which granted ${names(data.granted)}.`;
    case "call_refused":
      return `${data.name} was refused: ${data.code}.`;
    case "call_ended":
      return `${data.name} ended: ${data.status}.`;
    default:
      return `${type.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase())}${"name" in data ? `: ${data.name}` : ""}.`;
  }
}

export function describeAccess(access: AgentAccess): string {
  const { agentId, name, at, catalogVersion, held, skills, standingApprovals, services } = access;
  if (name === null) return `${agentId} did not exist at ${at}.`;
  const list = (title: string, lines: string[]): string => block(title, lines.map(visibleLine).join("\n"));
  const skillLine = ({ slug, version, kind, capabilities }: AccessSkill): string =>
    `${slug} version ${version}, ${kind === "task" ? "a task skill" : `needs ${names(capabilities)}`}`;
  return sections(
    fields({ Agent: `${name} (${agentId})`, At: at, "Catalog version": catalogVersion, Holds: names(held) }),
    list("Skills", skills.map(skillLine)),
    ...services.flatMap((service) =>
      service.states.map((state) => list(`In ${service.name}, state ${state.name}`, state.skills.map(skillLine))),
    ),
    list(
      "Standing approvals",
      standingApprovals.map(({ slug, version, createdBy }) => `${slug} version ${version}, by ${actorName(createdBy)}`),
    ),
  );
}
