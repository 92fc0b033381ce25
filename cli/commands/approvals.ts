import { type Command, Option } from "commander";
import type { Listing } from "../../sdk/listing.js";
import type { VersionInspection } from "../../shared/contract/inspection.js";
import type { Approval, ApprovalDetail, ApprovalStatus } from "../../shared/contract/review.js";
import { answer, answerList, type Context, type Paging } from "../answer.js";
import { clientCommand, group, listCommand } from "../command.js";
import { inspectionSection } from "../output/inspection.js";
import { actorName, type Columns, sections } from "../output/layout.js";
import { describeApproval } from "../output/review.js";
import { describeNeeds } from "../output/votes.js";
import { addStandingApprovals } from "./standing-approvals.js";

type Filtered = Context<{
  status: ApprovalStatus | "all";
  agent?: string;
  skill?: string;
  run?: string;
  mine?: boolean;
}>;
type Shown = ApprovalDetail & { inspection?: VersionInspection };
type Deciding = Context<{ reason?: string; remember?: boolean }>;

const STATUSES = ["pending", "approved", "denied", "expired", "cancelled", "all"];

export function addApprovals(program: Command): void {
  const approvals = group(program, "approvals", "Decide the calls that wait for a person");
  listCommand(approvals, "List the pending approvals")
    .addOption(new Option("--status <status>", "which to list").choices(STATUSES).default("pending"))
    .option("--agent <agent>", "only this agent's")
    .option("--skill <skill>", "only this skill's")
    .option("--run <run>", "only this run's")
    .option("--mine", "only those that need your vote")
    .action(answerList(list, columnsFor));
  clientCommand(approvals, "show <id>", "Show all that an approval covers").action(answer(show, describeShown));
  clientCommand(approvals, "approve <id>", "Approve a request, using a different key from the one that started the run")
    .option("--reason <text>", "your reason, which is kept in the log")
    .option("--remember", "let this agent load this version in any run, with no pause")
    .action(answer(approve, decided));
  clientCommand(approvals, "deny <id>", "Deny a request")
    .option("--reason <text>", "your reason, which is kept in the log")
    .action(answer(deny, decided));
  addStandingApprovals(approvals);
}

/** The columns about votes are shown only if a policy has matched one of the approvals. */
async function columnsFor(_: unknown, approvals: Approval[]): Promise<Columns<Approval>> {
  const needs = ({ stillNeeded }: Approval): string => describeNeeds(stillNeeded);
  return {
    id: "id",
    status: "status",
    kind: "kind",
    agent: ({ agentName, agentId }: Approval): string => agentName ?? agentId,
    skill: "slug",
    capabilities: capabilityNames,
    ...(approvals.some(({ requires }) => requires.length > 0) && { voted: voterNames, needs }),
  };
}

function list({ client, options }: Filtered, paging: Paging): Listing<Approval> {
  const { status, agent: agentId, skill: skillId, run: runId, mine: waitingForMe } = options;
  return client.approvals.list({
    ...paging,
    status: status === "all" ? undefined : status,
    agentId,
    skillId,
    runId,
    waitingForMe,
    // The table shows none of the large values.
    brief: !options.json && options.field === undefined,
  });
}

async function show({ client }: Context, id: string): Promise<Shown> {
  const approval = await client.approvals.get(id);
  return approval.kind === "load" ? { ...approval, inspection: await client.approvals.inspection(id) } : approval;
}

function describeShown({ inspection, ...approval }: Shown): string {
  return sections(describeApproval(approval), inspection && inspectionSection("Inspection", inspection));
}

function approve({ client, options: { reason, remember } }: Deciding, id: string): Promise<Approval> {
  return client.approvals.approve(id, { reason, remember });
}

function deny({ client, options: { reason } }: Deciding, id: string): Promise<Approval> {
  return client.approvals.deny(id, { reason });
}

function capabilityNames({ capabilities }: Approval): string {
  return capabilities.map(({ name }: { name: string }): string => name).join(", ");
}

function voterNames({ votes }: Approval): string {
  return votes.map(({ actor }) => actorName(actor)).join(", ");
}

function decided(approval: Approval): string {
  const { id, status, kind } = approval;
  if (status === "pending") {
    return `Your vote is recorded, and ${id} stays pending. Voted: ${voterNames(approval)}. Still needed: ${describeNeeds(approval.stillNeeded)}.`;
  }
  const grants = status === "approved" && kind === "load";
  return `Approval ${id} is ${status}.${grants ? ` Callable from the run's next turn: ${capabilityNames(approval)}.` : ""}`;
}
