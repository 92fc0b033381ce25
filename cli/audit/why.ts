import type { Skillgate } from "../../sdk/client.js";
import type { Capability } from "../../shared/catalog/events.js";
import type { LedgerEvent, RunLogEntry, StreamEvent } from "../../shared/contract/events.js";
import type { AuthorizedBy } from "../../shared/contract/runs.js";
import { quote } from "../../shared/problem.js";

/** The events that led to a call, oldest first, and the definition that it ran. */
export interface Chain {
  runId: string;
  callId: string;
  name: string;
  authorizedBy: AuthorizedBy | null;
  capability: Capability | null;
  definition: unknown;
  events: StreamEvent[];
}

type Release = StreamEvent<"call_authorized" | "call_queued" | "call_started">;

export async function chainOf(client: Skillgate, runId: string, callId: string): Promise<Chain> {
  const log = await logOf(client, runId);
  const own = log.filter(({ data }) => "callId" in data && data.callId === callId);
  const name = own.flatMap(({ data }) => ("name" in data ? data.name : []))[0];
  if (name === undefined) {
    throw new Error(`${runId} has no call ${quote(callId)}. "skillgate runs log ${runId}" lists its calls.`);
  }
  const release = own.findLast((event): event is Release => "authorizedBy" in event.data);
  const load = release && grantingLoad(log.slice(0, log.indexOf(release)), release);
  const cited = [...own, ...(load ? [load] : [])];
  const approvalIds = cited.flatMap(({ data }) => ("approvalId" in data && data.approvalId) || []);
  const inRun = log.filter(
    (event) =>
      event.type === "run_started" ||
      cited.includes(event) ||
      (event.type.startsWith("approval_") &&
        "approvalId" in event.data &&
        approvalIds.includes(event.data.approvalId ?? "")),
  );
  const standingIds = inRun.flatMap(({ data }) => ("standingApprovalId" in data && data.standingApprovalId) || []);
  const [started] = log;
  const parent = started?.type === "run_started" ? started.data.parent : undefined;
  const earlier = [
    ...(parent ? (await chainOf(client, parent.runId, parent.callId)).events : []),
    ...(await catalogCauses(client, standingIds, release)),
  ];
  const { capability = null, authorizedBy = null } = release?.data ?? {};
  const definition: unknown =
    capability && JSON.parse(Buffer.from(await client.blobs.get(capability.digest)).toString());
  const events = [...earlier, ...inRun].sort((one, other) => Date.parse(one.at) - Date.parse(other.at));
  return { runId, callId, name, authorizedBy, capability, definition, events };
}

/** Without payloads: what the end user said is no part of why a call was allowed. */
async function logOf(client: Skillgate, runId: string): Promise<StreamEvent[]> {
  const log: StreamEvent[] = [];
  for await (const entry of client.runs.events(runId, { limit: 200 })) {
    const { payload: _, ...event }: RunLogEntry = entry;
    log.push(event as StreamEvent);
  }
  return log;
}

function grantingLoad(before: StreamEvent[], { data: { authorizedBy, skillId } }: Release): StreamEvent | undefined {
  return before.findLast(
    ({ type, data }) =>
      type === "agent_skill_loaded" &&
      data.skillId === skillId &&
      (data.standingApprovalId ?? data.approvalId) === authorizedBy.id &&
      data.granted.some(({ digest }) => digest === authorizedBy.digest),
  );
}

/** Who made the standing approval, or who gave the agent what it held. */
async function catalogCauses(client: Skillgate, standingIds: string[], release?: Release): Promise<LedgerEvent[]> {
  const causes: LedgerEvent[] = [];
  if (standingIds.length > 0) {
    for await (const event of client.events.read({ type: "standing_approval_created" })) {
      if (standingIds.includes(event.data.standingApprovalId)) causes.push(event);
    }
  }
  if (release?.data.authorizedBy.kind !== "held" || release.data.capability.kind === "message") return causes;

  const { agentId, capability } = release.data;
  let giver: LedgerEvent | undefined;
  const type = ["agent_created", "agent_updated", "skill_bound", "skill_unbound"] as const;
  for await (const event of client.events.read({ type: [...type], agentId })) {
    if (event.catalogVersion > release.catalogVersion) break;
    if ("skillId" in event.data) {
      if (event.data.skillId === capability.id) giver = event.type === "skill_bound" ? event : undefined;
    } else if (capability.kind !== "task") {
      const { toolIds, flowIds, agentIds } = event.data;
      giver = [...toolIds, ...flowIds, ...agentIds].includes(capability.id ?? "") ? (giver ?? event) : undefined;
    }
  }
  return giver ? [...causes, giver] : causes;
}
