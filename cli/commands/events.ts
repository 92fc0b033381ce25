import { type Command, Option } from "commander";
import type { EventType, LedgerEvent } from "../../shared/contract/events.js";
import type { BusReplay } from "../../shared/contract/subscriptions.js";
import { answer, type Context, withClient } from "../answer.js";
import { clientCommand } from "../command.js";
import { list, wholeNumber } from "../input/values.js";
import { learnNames } from "../output/actors.js";
import { actorName, withWarnings } from "../output/layout.js";
import { type Format, fieldOf, printLine } from "../output/print.js";
import { eventDetails } from "../output/runs.js";
import { warnOfUnknownFilters } from "../output/unknown-filters.js";
import { visibleJson, visibleLine } from "../output/visible.js";

interface EventFlags {
  follow?: boolean;
  newest?: boolean;
  after?: number;
  limit?: number;
  type?: EventType[];
  agent?: string;
  skill?: string;
  run?: string;
  from?: string;
  to?: string;
}

export function addEvents(program: Command): void {
  const events = clientCommand(program, "events", "Print the log, oldest first unless --newest")
    .option("-f, --follow", "keep printing events as they happen")
    .addOption(new Option("--newest", "the newest first").conflicts("follow"))
    .option("--after <position>", "start after this position", wholeNumber)
    .option("--limit <n>", "stop after this many", wholeNumber)
    .option("--type <types>", "only these event types, comma-separated", list)
    .option("--agent <agent>", "only this agent's")
    .option("--skill <skill>", "only this skill's")
    .option("--run <run>", "only this run's")
    .option("--from <time>", "from this ISO 8601 time or date")
    .option("--to <time>", "up to and including this time or date")
    .addHelpText("after", "\nWith --json, each line is one event.")
    .action(withClient(printEvents));
  clientCommand(events, "replay", "Publish events to the bus again, marked as a replay")
    .requiredOption("--from <position>", "the first position", wholeNumber)
    .option("--to <position>", "the last position (default: the newest)", wholeNumber)
    .option("--type <types>", "only these event types, comma-separated", list)
    .addHelpText("after", '\nFor webhooks, use "skillgate subscriptions replay".')
    .action(answer(replay, describeReplay));
}

function replay({ client, options }: Context<{ from: number; to?: number; type?: string[] }>): Promise<BusReplay> {
  return client.events.replay({ from: options.from, to: options.to, types: options.type });
}

function describeReplay({ published, to, warnings }: BusReplay): string {
  return withWarnings(`Published ${published} of the events up to position ${to} again.`, warnings);
}

async function printEvents({ client, options }: Context<EventFlags>): Promise<void> {
  const { follow, after, limit = Infinity, type, agent: agentId, skill: skillId, run: runId, from, to } = options;
  const query = { after, limit: Math.min(limit, 1000), type, agentId, skillId, runId, from, to };
  // Exit when the pipe closes, as with `| head`. Otherwise --follow would run for ever.
  process.stdout.once("error", (): void => process.exit());
  const order = options.newest ? "desc" : undefined;
  let count = 0;
  const known = new Map<string | undefined, string>();
  if (follow) await warnOfUnknownFilters(client, options);
  for await (const event of follow ? client.events.follow(query) : client.events.read({ ...query, order })) {
    if (!options.json && options.field === undefined) await learnNames(client, event.actor, known);
    await printLine(lineOf(event, options));
    if (++count >= limit) return;
  }
  if (count === 0) await warnOfUnknownFilters(client, options);
}

function lineOf(event: LedgerEvent, { json, field }: Format): string {
  if (field !== undefined) return fieldOf(event, field, visibleLine);
  if (json) return visibleJson(event);
  const { position, at, type, actor } = event;
  const who = actor.type === "key" ? ` by ${actorName(actor)}` : "";
  return visibleLine(`${String(position).padStart(6)}  ${at}  ${type.padEnd(20)}  ${eventDetails(event)}${who}`);
}
