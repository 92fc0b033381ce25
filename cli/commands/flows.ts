import { type Command, Option } from "commander";
import type { Skillgate } from "../../sdk/client.js";
import type { Flow } from "../../shared/contract/capabilities.js";
import type { JsonObject } from "../../shared/contract/common.js";
import { answer, type Context } from "../answer.js";
import { clientCommand, group } from "../command.js";
import { addDefinitionCommands } from "../definitions.js";
import { jsonOption } from "../input/document.js";
import { given, header } from "../input/values.js";
import { block, brief, fields, sections } from "../output/layout.js";

interface FlowFlags {
  description?: string;
  inputSchema?: string;
  endpoint?: string;
  header?: Record<string, string>;
  stateMachine?: string;
  publish?: boolean;
}

export function addFlows(program: Command): void {
  const flows = group(program, "flows", "Define and publish the workflows that skills and agents refer to");
  addDefinitionCommands(flows, {
    noun: "flow",
    hasOwners: true,
    resource: (client: Skillgate): Skillgate["flows"] => client.flows,
    addFlags,
    fromFlags,
    setsPart: ({ endpoint, header }: FlowFlags): boolean => (endpoint ?? header) !== undefined,
    columns: { name: "name", id: "id", state, description: (flow: Flow): string => brief(flow.description) },
    describe,
    afterSave: async ({ client, options }: Context<FlowFlags>, flow: Flow): Promise<Flow> =>
      options.publish ? client.flows.publish(flow.id) : flow,
    summary: (flow: Flow): string =>
      flow.digest === flow.publishedDigest ? "" : ` To put it to use: skillgate flows publish ${flow.name}`,
  });
  clientCommand(flows, "publish <flow>", "Publish a flow's current definition, so that runs call it").action(
    answer(
      ({ client }: Context, id: string): Promise<Flow> => client.flows.publish(id),
      ({ name }: Flow): string => `Published flow ${name}.`,
    ),
  );
}

function addFlags(command: Command): Command {
  const stateMachine = new Option("--state-machine <arn>", "on AWS, the state machine to start");
  return command
    .option("--description <text>", "the description that the model reads")
    .option("--input-schema <json>", "a JSON Schema for its arguments, or @FILE")
    .option("--endpoint <url>", "the URL that starts it")
    .option("--header <header>", '"Name: value"; repeat it for more', header)
    .addOption(stateMachine.conflicts(["endpoint", "header"]))
    .option("--publish", "publish it too");
}

async function fromFlags(flags: FlowFlags, { target }: Partial<Flow>): Promise<JsonObject> {
  const { description, endpoint: url, header: headers, stateMachine: arn } = flags;
  const changes: JsonObject = { description, inputSchema: await jsonOption("--input-schema", flags.inputSchema) };
  if (arn) changes.target = { type: "stateMachine", arn };
  if (url || headers) {
    changes.target = { type: "http", ...(target?.type === "http" && target), ...given({ url, headers }) };
  }
  return changes;
}

function state({ status, digest, publishedDigest }: Flow): string {
  return status === "published" && digest !== publishedDigest ? "published, edited since" : status;
}

function describe(flow: Flow): string {
  return sections(
    fields({
      Flow: flow.name,
      Id: flow.id,
      State: state(flow),
      Target: flow.target,
      Owners: flow.owners,
      Digest: flow.digest,
    }),
    block("Description", flow.description),
    block("Input schema", flow.inputSchema),
  );
}
