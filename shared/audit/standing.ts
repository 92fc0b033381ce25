import type { Capability } from "../catalog/events.js";
import type { LedgerEvent } from "../contract/events.js";
import { includes } from "./definitions.js";
import { finding, type Verdict } from "./finding.js";
import type { History, StandingRecord } from "./history.js";

/** Notes when each standing approval began and ended. The rest of the event is in the history already. */
export function recordStanding(history: History, { type, data, streamVersion: now }: LedgerEvent): void {
  const { standing, liveStanding } = history;
  const end = (skillIds: Iterable<string>, ends: (record: StandingRecord) => boolean): void => {
    for (const skillId of skillIds) {
      const live = liveStanding.get(skillId);
      for (const record of live ?? []) if (ends(record) && live?.delete(record)) record.until = now;
    }
  };
  if (type === "standing_approval_created") {
    const record = { ...data, from: now, until: Infinity };
    standing.set(data.standingApprovalId, record);
    liveStanding.set(data.skillId, (liveStanding.get(data.skillId) ?? new Set<StandingRecord>()).add(record));
  } else if (type === "standing_approval_deleted") {
    end([data.skillId], ({ standingApprovalId }) => standingApprovalId === data.standingApprovalId);
  } else if (type === "skill_unbound") end([data.skillId], ({ agentId }) => agentId === data.agentId);
  else if (type === "skill_disabled" || type === "skill_deleted") end([data.skillId], () => true);
  else if (type === "context_graph_updated" || type === "service_updated" || type === "service_deleted") {
    end(liveStanding.keys(), (record) => leftService(history, record, now));
  }
}

/** Whether this version took the skill out of one of the agent's services, with no binding to fall back on. */
function leftService({ services, graphs, bindings }: History, record: StandingRecord, now: number): boolean {
  const { agentId, skillId } = record;
  const holds = (graphId: string, version: number): boolean =>
    [...(graphs.at(graphId, version)?.values() ?? [])].some((skills) => skills.has(skillId));
  if (bindings.get(agentId)?.at(skillId, now)) return false;
  return [...services.keys()].some((serviceId) => {
    const before = services.at(serviceId, now - 1);
    if (before?.agentId !== agentId || !holds(before.contextGraphId, now - 1)) return false;
    return services.at(serviceId, now) !== before || !holds(before.contextGraphId, now);
  });
}

export function standingInForce(history: History, id: string, event: LedgerEvent): StandingRecord | undefined {
  const record = history.standing.get(id);
  if (!record || event.catalogVersion < record.from || event.catalogVersion >= record.until) return undefined;
  return record.expiresAt === null || record.expiresAt > event.at ? record : undefined;
}

export interface Covered {
  agentId: string;
  skillId: string;
  digest: string;
  capabilities: Capability[];
}

export function judgeStanding(history: History, id: string, event: LedgerEvent, load: Covered): Verdict {
  const record = standingInForce(history, id, event);
  if (!record) return finding("no_standing_approval", `the standing approval ${id} was not in force`);
  const isSame = record.agentId === load.agentId && record.skillId === load.skillId && record.digest === load.digest;
  if (isSame && load.capabilities.every((capability) => includes(record.capabilities, capability))) return undefined;
  return finding("beyond_approval", `the standing approval ${id} is for another agent, version or definition`);
}
