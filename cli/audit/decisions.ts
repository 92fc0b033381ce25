import pLimit from "p-limit";
import type { Skillgate } from "../../sdk/client.js";
import type { Actor } from "../../shared/contract/common.js";
import type { EventType, LedgerEvent } from "../../shared/contract/events.js";
import type { Vote } from "../../shared/contract/policies.js";
import { timeSpan } from "../../shared/ledger/filter.js";

export interface DecisionFlags {
  agent?: string;
  from?: string;
  to?: string;
}

export interface Decider {
  actor: Actor;
  reason: string | null;
}

export interface Decision {
  at: string;
  decision: "approved" | "denied" | "rejected" | "withdrawn";
  kind: "load" | "execution" | "proposal" | "standing";
  /** Under a policy, everyone whose vote approved it. */
  by: Decider[];
  agent: string | null;
  skill: string | null;
  version: number | null;
  tools: string[];
  /** Absent for anything but a single call, and once the run is erased. */
  arguments?: unknown;
  policies: string[];
  note: string | null;
  /** The approval, proposal or standing approval. */
  id: string;
  runId: string | null;
  position: number;
}

const DECIDING = [
  "approval_decided",
  "proposal_approved",
  "proposal_rejected",
  "publication_approved",
  "publication_rejected",
  "standing_approval_created",
  "standing_approval_deleted",
] as const satisfies EventType[];

type Deciding = LedgerEvent<(typeof DECIDING)[number]>;
type Standing = LedgerEvent<"standing_approval_created">["data"];
type Details = Omit<Decision, "at" | "agent" | "position">;

/** What later events name only by id. It comes from the log, which still has what was deleted since. */
interface Known {
  agentNames: Map<string, string>;
  standing: Map<string, Standing>;
}

const READS_AT_ONCE = 8;

/** Every decision in the log, oldest first. */
export async function readDecisions(
  client: Skillgate,
  { agent: agentId, from, to }: DecisionFlags,
): Promise<Decision[]> {
  const events: Deciding[] = [];
  for await (const event of client.events.read({ type: [...DECIDING], agentId, from, to })) {
    // "Approve and remember" is one decision, and the approval's row tells of it.
    if (event.type !== "standing_approval_created" || event.data.approvalId === null) events.push(event);
  }
  // The log is not quite in order of time: a change to the catalog can come before a run's earlier event.
  events.sort((one, other) => Date.parse(one.at) - Date.parse(other.at));
  const known = await readKnown(client, agentId);
  // A mistyped filter must not pass for a report that nothing was decided.
  if (agentId !== undefined && known.agentNames.size === 0)
    throw new Error(`The log has no agent ${JSON.stringify(agentId)}. Check the name, or give the agent's id.`);
  const span = timeSpan({ from, to });
  if (span.from && span.to && span.from > span.to) throw new Error(`--from (${from}) is after --to (${to}).`);
  return pLimit(READS_AT_ONCE).map(events, async (event: Deciding): Promise<Decision> => {
    const { at, position, data } = event;
    const agent = "agentId" in data ? (known.agentNames.get(data.agentId) ?? data.agentId) : null;
    return { at, agent, ...(await detailsOf(client, event, known)), position };
  });
}

async function readKnown(client: Skillgate, agentId?: string): Promise<Known> {
  const known: Known = { agentNames: new Map(), standing: new Map() };
  const log = client.events.read({ type: ["agent_created", "agent_updated", "standing_approval_created"], agentId });
  for await (const { type, data } of log) {
    if (type === "standing_approval_created") known.standing.set(data.standingApprovalId, data);
    else known.agentNames.set(data.agentId, data.name);
  }
  return known;
}

function detailsOf(client: Skillgate, event: Deciding, known: Known): Details | Promise<Details> {
  switch (event.type) {
    case "approval_decided":
      return ofApproval(client, event);
    case "standing_approval_created":
    case "standing_approval_deleted":
      return ofStanding(event, known.standing.get(event.data.standingApprovalId) as Standing);
    default:
      return ofProposal(client, event);
  }
}

async function ofApproval(client: Skillgate, { data }: LedgerEvent<"approval_decided">): Promise<Details> {
  const { approvalId: id, runId, decision, decidedBy: actor, reason, remember, standingApprovalId } = data;
  const { kind, slug, skillVersion, capabilities, requires, votes, erased, ...more } = await client.approvals.get(id);
  const notes = [
    standingApprovalId && `by the standing approval ${standingApprovalId}`,
    remember && "remembered",
    erased && kind === "execution" && "arguments erased",
  ];
  return {
    decision,
    kind,
    by: decidersOf({ actor, reason }, decision === "approved" && !standingApprovalId ? votes : []),
    skill: slug,
    version: skillVersion,
    tools: capabilities.map(({ name }) => name),
    arguments: erased ? undefined : more.arguments,
    policies: requires.map(({ policy }) => policy),
    note: notes.filter(Boolean).join(", ") || null,
    id,
    runId,
  };
}

async function ofProposal(
  client: Skillgate,
  { type, actor, data }: Extract<Deciding, { data: { proposalId: string } }>,
): Promise<Details> {
  const { proposalId: id, slug, reason, requires = [] } = data;
  const isApproved = type === "proposal_approved" || type === "publication_approved";
  const votes = isApproved && requires.length > 0 ? (await client.proposals.get(id)).votes : [];
  return {
    decision: isApproved ? "approved" : "rejected",
    kind: "proposal",
    by: decidersOf({ actor, reason }, votes),
    skill: slug,
    version: "version" in data ? data.version : null,
    tools: [],
    policies: requires.map(({ policy }) => policy),
    note: null,
    id,
    runId: "runId" in data ? data.runId : null,
  };
}

function ofStanding({ type, actor }: Deciding, standing: Standing): Details {
  return {
    decision: type === "standing_approval_created" ? "approved" : "withdrawn",
    kind: "standing",
    by: [{ actor, reason: null }],
    skill: standing.slug,
    version: standing.version,
    tools: standing.capabilities.map(({ name }) => name),
    policies: [],
    note: standing.expiresAt && `until ${standing.expiresAt}`,
    id: standing.standingApprovalId,
    runId: null,
  };
}

/** The earlier voters, and then whoever decided. */
function decidersOf(last: Decider, votes: Vote[]): Decider[] {
  const earlier = votes.filter(({ actor }) => actor.keyId !== last.actor.keyId);
  return [...earlier.map(({ actor, reason }) => ({ actor, reason })), last];
}
