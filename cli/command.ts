import type { Command } from "commander";
import type { Skillgate } from "../sdk/client.js";
import type { Listing } from "../sdk/listing.js";
import type { Page } from "../shared/contract/common.js";
import { type ConnectionOptions, connect } from "./connection.js";
import { wholeNumber } from "./input/values.js";
import { type Columns, table } from "./output/layout.js";
import { type Format, note, print } from "./output/print.js";

export type CommonOptions = ConnectionOptions & Format;

export interface Context<Options = object> {
  client: Skillgate;
  options: Options & CommonOptions;
}

export interface Paging {
  limit?: number;
  cursor?: string;
}

type Action = (this: Command) => Promise<void>;

export function addClientOptions(command: Command): Command {
  return command
    .optionsGroup("Common options:")
    .option("--json", "print JSON")
    .option("--field <name>", "print only this field of the JSON; for a list, of each entry")
    .option("--url <url>", "the server (else SKILLGATE_URL, else the data folder's)")
    .option("--key <key>", "the API key (else SKILLGATE_API_KEY, else the data folder's)")
    .option("--data <dir>", "the local data folder (else SKILLGATE_DATA, else .skillgate)")
    .optionsGroup("Options:");
}

/** A command with commands under it. Alone, it runs its `list`. */
export function group(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .hook("preSubcommand", (self: Command, chosen: Command): void => {
      // A mistyped command would otherwise be taken for an argument of the default one.
      const [word = "-"] = self.args;
      if (word.startsWith("-") || [chosen.name(), ...chosen.aliases()].includes(word)) return;
      const names = self.commands.map((command: Command): string => command.name()).join(", ");
      throw new Error(`"${name}" has no command "${word}". It has: ${names}.`);
    });
}

export function clientCommand(parent: Command, usage: string, description: string, isDefault = false): Command {
  return addClientOptions(parent.command(usage, { isDefault }).description(description));
}

export function listCommand(parent: Command, description: string, usage = "list"): Command {
  return clientCommand(parent, usage, description, usage === "list")
    .option("--limit <n>", "print one page of this size, at most 200 (else everything)", wholeNumber)
    .option("--cursor <cursor>", "go on where an earlier page ended");
}

export function withClient<Options, Args extends unknown[]>(
  run: (context: Context<Options>, ...args: Args) => Promise<void>,
): Action {
  return async function (this: Command): Promise<void> {
    const options = this.optsWithGlobals() as Options & CommonOptions;
    await run({ client: connect(options), options }, ...(this.processedArgs as Args));
  };
}

/** An action that asks the server and prints its reply: as JSON, or as `describe` words it. */
export function answer<Options, Args extends unknown[], Reply>(
  request: (context: Context<Options>, ...args: Args) => Promise<Reply>,
  describe: (reply: Reply, context: Context<Options>) => string | Promise<string>,
): Action {
  return withClient(async (context: Context<Options>, ...args: Args): Promise<void> => {
    const reply = await request(context, ...args);
    await print(context.options, reply, (): string | Promise<string> => describe(reply, context));
  });
}

export function answerList<Options, Args extends unknown[], Entry>(
  request: (context: Context<Options>, paging: Paging, ...args: Args) => Listing<Entry>,
  columns: Columns<Entry> | ((client: Skillgate) => Promise<Columns<Entry>>),
): Action {
  return answer(
    async (context: Context<Options & Paging>, ...args: Args): Promise<Page<Entry>> => {
      const { limit, cursor } = context.options;
      const listing = request(context, { limit: limit ?? 200, cursor }, ...args);
      if (limit !== undefined) return listing;
      const data: Entry[] = [];
      for await (const entry of listing) data.push(entry);
      return { data, nextCursor: null };
    },
    async ({ data, nextCursor }: Page<Entry>, { client }: Context): Promise<string> => {
      if (nextCursor) note(`There is more: add --cursor ${nextCursor}`);
      return data.length === 0 ? "None." : table(data, typeof columns === "function" ? await columns(client) : columns);
    },
  );
}

/** The API answers a delete with no body, but --json always prints something. */
export function answerDelete<Options>(
  request: (context: Context<Options>, id: string) => Promise<void>,
  verb: string,
): Action {
  return withClient(async (context: Context<Options>, id: string): Promise<void> => {
    await request(context, id);
    await print(context.options, { id, deleted: true }, (): string => `${verb} ${id}.`);
  });
}
