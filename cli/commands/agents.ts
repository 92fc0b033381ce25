import { type Command, Option } from "commander";
import type { Skillgate } from "../../sdk/client.js";
import type { Agent } from "../../shared/contract/capabilities.js";
import type { JsonObject } from "../../shared/contract/common.js";
import { group } from "../command.js";
import { addDefinitionCommands } from "../definitions.js";
import { list, wholeNumber } from "../input/values.js";
import { block, fields, sections } from "../output/layout.js";

type AgentFlags = Partial<Omit<Agent, "maxTokens">> & {
  maxTokens?: number | "default";
  tools?: string[];
  flows?: string[];
  agents?: string[];
};

export function addAgents(program: Command): void {
  addDefinitionCommands(
    group(program, "agents", "Define agents, and the tools that each may call without an approval"),
    {
      noun: "agent",
      hasOwners: true,
      resource: (client: Skillgate): Skillgate["agents"] => client.agents,
      addFlags,
      fromFlags,
      columns: { name: "name", id: "id", "max turns": "maxTurns", proposals: "proposals", model: "model" },
      describe,
    },
  );
}

function addFlags(command: Command): Command {
  return command
    .option("--description <text>", "the description that another agent reads when it has this one as a subagent")
    .option("--tools <names>", 'tools that it may call without loading a skill, comma-separated; "" for none', list)
    .option("--flows <names>", "flows that it may call without loading a skill", list)
    .option("--agents <names>", "subagents that it may call without loading a skill", list)
    .option("--max-turns <n>", "the most model turns for each user message (20 for a new agent)", wholeNumber)
    .addOption(new Option("--proposals <policy>", "whether it may propose skills").choices(["on", "review", "off"]))
    .addOption(
      new Option("--skill-listing <form>", "offer its skills as one tool each, or through a search tool").choices([
        "tools",
        "search",
      ]),
    )
    .option("--system-prompt <text>", "its system prompt, when Skillgate drives it in a chat or as a subagent")
    .option("--model <model>", "its model, when Skillgate drives it in a chat or as a subagent")
    .option("--max-tokens <n>", 'the most tokens in one reply of that model; "default" resets it', tokens);
}

function tokens(text: string): number | "default" {
  return text === "default" ? text : wholeNumber(text);
}

async function fromFlags(flags: AgentFlags): Promise<JsonObject> {
  const { description, maxTurns, proposals, skillListing, systemPrompt, model } = flags;
  const maxTokens = flags.maxTokens === "default" ? null : flags.maxTokens;
  const held = { toolIds: flags.tools, flowIds: flags.flows, agentIds: flags.agents };
  return { description, ...held, maxTurns, proposals, skillListing, systemPrompt, model, maxTokens };
}

function describe(agent: Agent): string {
  return sections(
    fields({
      Agent: agent.name,
      Id: agent.id,
      Description: agent.description,
      Tools: agent.toolIds,
      Flows: agent.flowIds,
      Agents: agent.agentIds,
      "Max turns": agent.maxTurns,
      Proposals: agent.proposals,
      "Skill listing": agent.skillListing,
      Model: agent.model,
      "Max tokens": agent.maxTokens,
      Owners: agent.owners,
      Updated: agent.updatedAt,
    }),
    block("System prompt", agent.systemPrompt),
  );
}
