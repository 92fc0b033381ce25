import type { LedgerEvent } from "../contract/events.js";
import type { UsageCounts } from "../contract/usage.js";
import type { Entry, Items } from "../platform/ports.js";
import { TEST_AGENT } from "../runs/state.js";
import { listPartition, type RowChange } from "./projection.js";

/** A row for each day, skill and agent. Its sort key starts with the day. */
export const USAGE_LIST = "usage";
/** A row for each skill that was ever loaded or executed, by its id. */
export const USED_LIST = "used";

export interface DayRow {
  day: string;
  skillId: string | null;
  agentId: string;
  counts: Partial<UsageCounts>;
}

export const NO_USAGE: UsageCounts = {
  loads: 0,
  approvals: 0,
  denials: 0,
  expiries: 0,
  executions: 0,
  inputTokens: 0,
  outputTokens: 0,
  cachedTokens: 0,
};

export function addCounts(sum: Partial<UsageCounts>, counts: Partial<UsageCounts>): void {
  for (const name of Object.keys(counts) as (keyof UsageCounts)[]) sum[name] = (sum[name] ?? 0) + (counts[name] ?? 0);
}

/** What one event adds. A test of a task skill is not use. */
function usageOf(event: LedgerEvent): DayRow | undefined {
  const row = (skillId: string | null, agentId: string, counts: Partial<UsageCounts>): DayRow | undefined =>
    agentId === TEST_AGENT ? undefined : { day: event.at.slice(0, 10), skillId, agentId, counts };
  switch (event.type) {
    case "agent_skill_loaded":
      return row(event.data.skillId, event.data.agentId, { loads: 1 });
    case "approval_decided": {
      const { skillId, agentId, decision } = event.data;
      return row(skillId, agentId, decision === "approved" ? { approvals: 1 } : { denials: 1 });
    }
    case "approval_expired":
      return row(event.data.skillId, event.data.agentId, { expiries: 1 });
    case "call_ended": {
      const { taskSkillId, agentId, usage } = event.data;
      if (taskSkillId === undefined) return undefined;
      const { inputTokens, outputTokens, cachedTokens } = usage ?? NO_USAGE;
      return row(taskSkillId, agentId, { executions: 1, inputTokens, outputTokens, cachedTokens });
    }
    default:
      return undefined;
  }
}

export function projectUsed(event: LedgerEvent): RowChange[] {
  const { skillId, counts } = usageOf(event) ?? {};
  return skillId && (counts?.loads || counts?.executions) ? [{ list: USED_LIST, sort: skillId, value: {} }] : [];
}

/**
 * A row's rank is the position of the last event in it, and a consumer's cursor passes an event only once it is in.
 * So whoever adds the events above the rank writes the sum up to the new rank, and repeats and races agree.
 */
export async function countUsage(items: Items, workspaceId: string, entries: Entry[]): Promise<void> {
  const additions = new Map<string, { position: number; row: DayRow }[]>();
  for (const { event } of entries) {
    const row = usageOf(event);
    if (!row) continue;
    const sort = `${row.day}#${row.skillId ?? ""}#${row.agentId}`;
    const added = additions.get(sort) ?? [];
    additions.set(sort, added);
    added.push({ position: event.position, row });
  }
  await Promise.all(
    [...additions].map(async ([sort, added]) => {
      const key = { partition: listPartition(workspaceId, USAGE_LIST), sort };
      const stored = await items.get(key);
      const news = added.filter(({ position }) => position > (stored?.rank ?? 0));
      const last = news.at(-1);
      if (!last) return;
      const counts = stored ? (JSON.parse(stored.value) as DayRow).counts : {};
      for (const { row } of news) addCounts(counts, row.counts);
      await items.putIfHigher({ value: JSON.stringify({ ...last.row, counts }), rank: last.position, ...key });
    }),
  );
}
