import type { Command } from "commander";
import type { Skillgate } from "../sdk/client.js";
import type { Listing } from "../sdk/listing.js";
import { etagOf } from "../sdk/reply.js";
import type { RequestOptions } from "../sdk/transport.js";
import type { JsonObject, Warning } from "../shared/contract/common.js";
import { answer, answerDelete, answerList, type Context, type Paging } from "./answer.js";
import { clientCommand, listCommand } from "./command.js";
import { readDefinition } from "./input/document.js";
import { given, OWNERS_OPTION } from "./input/values.js";
import { type Columns, withWarnings } from "./output/layout.js";

interface Named {
  id: string;
  name: string;
  warnings: Warning[];
}

/** The bodies are whatever the user wrote: the server checks them. */
interface Resource<Stored> {
  list(query: Paging): Listing<Stored>;
  get(id: string): Promise<Stored>;
  create(body: never): Promise<Stored>;
  update(id: string, body: never, options: RequestOptions): Promise<Stored>;
  delete(id: string): Promise<void>;
}

/** The parts of the create, update and show commands that differ between agents, tools and flows. */
interface DefinitionKind<Stored extends Named, Flags> {
  noun: string;
  /** Where it is not the noun with an s. */
  plural?: string;
  /** Whether it takes --owners. Policies and providers have none, since only ADMIN may change them. */
  hasOwners?: boolean;
  resource(client: Skillgate): Resource<Stored>;
  addFlags(command: Command): Command;
  /** The fields that the flags set. `base` is the definition without them, for flags that set part of a field. */
  fromFlags(flags: Flags, base: Partial<Stored>): Promise<JsonObject>;
  /**
   * Whether the flags change only part of a field. An update must then read the definition first, which needs
   * SKILLS:READ.
   */
  setsPart?(flags: Flags): boolean;
  defaults?: Partial<Stored>;
  columns: Columns<Stored>;
  describe(stored: Stored): string;
  /** What follows a create or an update. */
  afterSave?(context: Context<Flags>, stored: Stored): Promise<Stored>;
  summary?(stored: Stored): string;
}

/**
 * Fields that the server sets. They are ignored in a file, so that `show --json` output can be edited and sent back.
 */
const STORED_FIELDS = [
  "id",
  "digest",
  "publishedDigest",
  "status",
  "warnings",
  "redirectUri",
  "createdAt",
  "updatedAt",
];

export function addDefinitionCommands<Stored extends Named, Flags>(
  parent: Command,
  kind: DefinitionKind<Stored, Flags>,
): void {
  type Saving = Context<Flags & { file?: string; name?: string; owners?: string[] }>;
  const { noun, resource } = kind;
  const saving = (usage: string, description: string): Command => {
    const command = clientCommand(parent, usage, description);
    command.option(
      "-f, --file <path>",
      "a YAML or JSON definition, or - for standard input; other options override it",
    );
    if (kind.hasOwners) command.option(...OWNERS_OPTION);
    return kind.addFlags(command);
  };
  const saved = (verb: string): ((stored: Stored) => string) => {
    return (stored: Stored): string =>
      withWarnings(`${verb} ${noun} ${stored.name} (${stored.id}).${kind.summary?.(stored) ?? ""}`, stored.warnings);
  };

  async function create(context: Saving, name?: string): Promise<Stored> {
    const file = await fieldsIn(context.options.file);
    const body = {
      ...file,
      ...given({
        name,
        owners: context.options.owners,
        ...(await kind.fromFlags(context.options, file as Partial<Stored>)),
      }),
    };
    if (!body.name) throw new Error(`The ${noun} needs a name. Give it as an argument, or in --file.`);
    const stored = await resource(context.client).create({ ...kind.defaults, ...body } as never);
    return kind.afterSave?.(context, stored) ?? stored;
  }

  async function update(context: Saving, id: string): Promise<Stored> {
    const { client, options } = context;
    const file = await fieldsIn(options.file);
    const current = kind.setsPart?.(options) ? await resource(client).get(id) : undefined;
    const flags = await kind.fromFlags(options, { ...current, ...file } as Partial<Stored>);
    const body = { ...file, ...given({ name: options.name, owners: options.owners, ...flags }) };
    if (Object.keys(body).length === 0) throw new Error("There is nothing to change. Give --file or another option.");
    const stored = await resource(client).update(id, body as never, { ifMatch: current && etagOf(current) });
    return kind.afterSave?.(context, stored) ?? stored;
  }

  listCommand(parent, `List the ${kind.plural ?? `${noun}s`}`).action(
    answerList(({ client }: Context, paging: Paging): Listing<Stored> => resource(client).list(paging), kind.columns),
  );
  clientCommand(parent, `show <${noun}>`, `Show one ${noun}, by name or id`).action(
    answer(
      ({ client }: Context, id: string): Promise<Stored> => resource(client).get(id),
      (stored: Stored): string => withWarnings(kind.describe(stored), stored.warnings),
    ),
  );
  saving("create [name]", `Save a new ${noun}`).action(answer(create, saved("Created")));
  saving(`update <${noun}>`, "Change the fields that are given")
    .option("--name <name>", "a new name")
    .action(answer(update, saved("Updated")));
  clientCommand(parent, `delete <${noun}>`, `Delete one ${noun}`).action(
    answerDelete(({ client }: Context, id: string): Promise<void> => resource(client).delete(id), `Deleted ${noun}`),
  );
}

async function fieldsIn(path: string | undefined): Promise<JsonObject> {
  if (path === undefined) return {};
  const entries = Object.entries(await readDefinition(path));
  return Object.fromEntries(entries.filter(([key]: [string, unknown]): boolean => !STORED_FIELDS.includes(key)));
}
