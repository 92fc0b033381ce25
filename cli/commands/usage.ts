import type { Command } from "commander";
import type { UsageDimension } from "../../sdk/resources/usage.js";
import type { NeverLoadedSkill, UsageReport, UsageRow } from "../../shared/contract/usage.js";
import { answer, type Context } from "../answer.js";
import { clientCommand } from "../command.js";
import { list } from "../input/values.js";
import { type Columns, sections, table } from "../output/layout.js";
import { warnOfUnknownFilters } from "../output/unknown-filters.js";

interface UsageFlags {
  by?: UsageDimension[];
  from?: string;
  to?: string;
  skill?: string;
  agent?: string;
}

const LARGEST_PAGE = 200;

export function addUsage(program: Command): void {
  clientCommand(program, "usage", "Count loads, approvals and denials, and list the skills that are never loaded")
    .option(
      "--by <dimensions>",
      "group by any of skill, version, agent and day, comma-separated (default: skill)",
      list,
    )
    .option("--from <day>", "the first day, in UTC (default: a span of 30 days)")
    .option("--to <day>", "the last day (default: today)")
    .option("--skill <skill>", "only this skill's")
    .option("--agent <agent>", "only this agent's")
    .action(answer(wholeReport, describe));
}

async function wholeReport({ client, options }: Context<UsageFlags>): Promise<UsageReport> {
  const { by = ["skill"], from, to, skill: skillId, agent: agentId } = options;
  const query = { by, skillId, agentId, limit: LARGEST_PAGE };
  const report = await client.usage.get({ ...query, from, to });
  if (report.data.length === 0) await warnOfUnknownFilters(client, options);
  while (report.nextCursor) {
    const page = await client.usage.get({ ...query, from: report.from, to: report.to, cursor: report.nextCursor });
    report.data.push(...page.data);
    report.nextCursor = page.nextCursor;
  }
  const { data, nextCursor: cursor } = report.neverLoaded;
  if (cursor) for await (const skill of client.usage.neverLoaded({ cursor, limit: LARGEST_PAGE })) data.push(skill);
  return { ...report, neverLoaded: { data, nextCursor: null } };
}

async function describe({ from, to, totals, data, neverLoaded }: UsageReport): Promise<string> {
  const [first] = data;
  const columns: Columns<UsageRow> = {
    ...(first?.day !== undefined && { day: "day" }),
    ...(first?.skillId !== undefined && { skill: (row: UsageRow): unknown => row.slug ?? row.skillId }),
    ...(first?.version !== undefined && { version: "version" }),
    ...(first?.agentId !== undefined && { agent: (row: UsageRow): unknown => row.agentName ?? row.agentId }),
    loads: "loads",
    approvals: "approvals",
    denials: "denials",
    expiries: "expiries",
    ...(totals.executions > 0 && { executions: "executions" }),
    ...(totals.executions + totals.inputTokens > 0 && {
      "tokens in": "inputTokens",
      "tokens out": "outputTokens",
    }),
  };
  const unused: Columns<NeverLoadedSkill> = { "never loaded": "slug", agents: "agents", created: "createdAt" };
  return sections(
    `From ${from} to ${to}, in UTC:`,
    first ? await table(data, columns) : "No usage.",
    neverLoaded.data.length > 0 && (await table(neverLoaded.data, unused)),
  );
}
