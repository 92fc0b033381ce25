import type { CatalogData } from "../catalog/events.js";
import type { LedgerEvent } from "../contract/events.js";
import { type BindingRecord, type History, type SkillRecord, skillVersion } from "./history.js";
import { recordStanding } from "./standing.js";
import { Timelines } from "./timelines.js";

/** Adds a catalog event to the history. Those that no rule turns on are passed over. */
export function recordCatalog(history: History, event: LedgerEvent): void {
  const now = event.streamVersion;
  history.times[now - 1] = Date.parse(event.at);
  recordSkills(history, event, now);
  recordDefinitions(history, event, now);
  recordServices(history, event, now);
  recordStanding(history, event);
  if (event.type === "workspace_created" || event.type === "settings_changed") {
    history.settings.set("", now, event.data.settings);
  } else if (event.type === "key_created") {
    history.keys.set(event.data.keyId, { ...event.data, from: now });
  } else if (event.type === "key_revoked") {
    Object.assign(history.keys.get(event.data.keyId) ?? {}, { revokedAt: event.at });
  }
}

function recordSkills({ skills, bindings }: History, { type, data, position }: LedgerEvent, now: number): void {
  const change = (skillId: string, changes: Partial<SkillRecord>): void => {
    const before = skills.at(skillId, now);
    if (before) skills.set(skillId, now, { ...before, ...changes });
  };
  if (type === "skill_created") {
    skills.set(data.skillId, now, { slug: data.slug, scopedToAgentId: data.scopedToAgentId, onSince: now });
  } else if (type === "skill_published") change(data.skillId, { published: skillVersion(data.version, data) });
  else if (type === "skill_enabled") change(data.skillId, { onSince: now });
  else if (type === "skill_disabled") change(data.skillId, { onSince: Infinity });
  else if (type === "skill_deleted") skills.set(data.skillId, now, undefined);
  else if (type === "skill_unbound") bindings.get(data.agentId)?.set(data.skillId, now, undefined);
  else if (type === "skill_bound" || type === "binding_changed") {
    const own = bindings.get(data.agentId) ?? new Timelines<BindingRecord>();
    const made = type === "skill_bound" ? { since: now, position } : own.at(data.skillId, now);
    const pinned = data.pinned && data.version !== null ? skillVersion(data.version, data.pinned) : undefined;
    own.set(data.skillId, now, made && { since: made.since, position: made.position, pinned });
    bindings.set(data.agentId, own);
  }
}

function recordDefinitions(history: History, { type, data }: LedgerEvent, now: number): void {
  const { agents, tools, flows, integrations } = history;
  if (type === "agent_created" || type === "agent_updated") agents.set(data.agentId, now, data);
  else if (type === "agent_deleted") agents.set(data.agentId, now, undefined);
  else if (type === "tool_created" || type === "tool_updated") {
    const { toolId: id, name, digest, approvalRequired } = data;
    tools.set(id, now, { id, name, kind: data.type, digest, approvalRequired });
  } else if (type === "tool_deleted") tools.set(data.toolId, now, undefined);
  else if (type === "flow_published") flows.set(data.flowId, now, data);
  else if (type === "flow_deleted") flows.set(data.flowId, now, undefined);
  else if (type === "integration_created" || type === "integration_updated") {
    integrations.set(data.integrationId, now, data);
  } else if (type === "integration_deleted") integrations.set(data.integrationId, now, undefined);
}

function recordServices({ graphs, services }: History, { type, data }: LedgerEvent, now: number): void {
  if (type === "context_graph_created" || type === "context_graph_updated") {
    const before = graphs.at(data.contextGraphId, now);
    const placed = ({ name, skillIds }: CatalogData<typeof type>["states"][number]): [string, Map<string, number>] => [
      name,
      new Map(skillIds.map((skillId) => [skillId, before?.get(name)?.get(skillId) ?? now])),
    ];
    graphs.set(data.contextGraphId, now, new Map(data.states.map(placed)));
  } else if (type === "context_graph_deleted") graphs.set(data.contextGraphId, now, undefined);
  else if (type === "service_created" || type === "service_updated") {
    const { serviceId, agentId, contextGraphId } = data;
    const before = services.at(serviceId, now);
    if (before?.agentId === agentId && before.contextGraphId === contextGraphId) return;
    services.set(serviceId, now, { agentId, contextGraphId, since: now });
  } else if (type === "service_deleted") services.set(data.serviceId, now, undefined);
}
