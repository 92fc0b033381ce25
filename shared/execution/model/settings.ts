import type { LanguageModelV3CallOptions, SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { ModelMessage } from "ai";
import type { Abilities } from "./abilities.js";
import type { Loop, LoopTool } from "./types.js";

const BUDGET_TOKENS = { low: 1024, medium: 4096, high: 16_384 } as const;
const CACHE_MARK: SharedV3ProviderOptions = {
  anthropic: { cacheControl: { type: "ephemeral" } },
  bedrock: { cachePoint: { type: "default" } },
};

export interface Settings {
  messages: ModelMessage[];
  tools: LoopTool[];
  providerOptions: SharedV3ProviderOptions;
  responseFormat: LanguageModelV3CallOptions["responseFormat"];
}

/** One request in its provider's terms. To `insist` on JSON, whatever keeps it from being forced is left out. */
export function settingsOf(
  model: Abilities,
  loop: Loop,
  request: { history: ModelMessage[]; tools: LoopTool[]; insist: boolean },
): Settings {
  const tools = request.insist && model.json === "format" ? [] : request.tools;
  const effort = model.thinking === "none" || (request.insist && model.json === "tool") ? null : loop.thinkingEffort;
  return {
    messages: promptOf(model, loop, request.history),
    tools,
    providerOptions: providerOptionsOf(model, effort),
    responseFormat: loop.structured && formatOf(model, loop.structured, tools, effort !== null),
  };
}

function promptOf({ caching }: Abilities, loop: Loop, history: ModelMessage[]): ModelMessage[] {
  const instructions = [loop.system, loop.structured && jsonInstruction(loop.structured)];
  const content = instructions.filter((text) => text?.trim()).join("\n\n");
  const system: ModelMessage[] = content === "" ? [] : [{ role: "system", content }];
  const marked = (messages: ModelMessage[], wanted: boolean): ModelMessage[] =>
    messages.map((message, index) =>
      wanted && loop.caching && index === messages.length - 1 ? { ...message, providerOptions: CACHE_MARK } : message,
    );
  // Providers refuse an empty message, which is how a model that had nothing to say is remembered.
  const spoken = history.filter((message) => message.content.length > 0);
  return [...marked(system, caching === "history" || caching === "system"), ...marked(spoken, caching === "history")];
}

function jsonInstruction({ schema }: NonNullable<Loop["structured"]>): string {
  const shape = schema ? `JSON that fits this JSON Schema: ${JSON.stringify(schema)}` : "a JSON object.";
  return `Your final answer must be nothing but ${shape}`;
}

function formatOf(
  { json }: Abilities,
  { schema }: NonNullable<Loop["structured"]>,
  tools: LoopTool[],
  thinking: boolean,
): Settings["responseFormat"] {
  // Providers force objects only.
  if (schema && schema.type !== "object") return undefined;
  if (json === "format" && tools.length === 0) return { type: "json", schema: schema ?? undefined };
  // The provider packages force it through a tool of their own, named json.
  if (json !== "tool" || thinking || tools.some(({ name }) => name === "json")) return undefined;
  return { type: "json", schema: schema ?? { type: "object", additionalProperties: true } };
}

function providerOptionsOf({ provider, thinking }: Abilities, effort: Loop["thinkingEffort"]): SharedV3ProviderOptions {
  // OpenAI's strict mode, and Bedrock's own format, refuse or narrow many ordinary schemas.
  if (provider === "openai") return { openai: { strictJsonSchema: false, ...(effort && { reasoningEffort: effort }) } };
  const budget = effort && thinking === "budget" && { type: "enabled", budgetTokens: BUDGET_TOKENS[effort] };
  if (provider === "anthropic") {
    if (budget) return { anthropic: { thinking: budget } };
    return effort ? { anthropic: { thinking: { type: "adaptive" }, effort } } : {};
  }
  const byEffort = { type: thinking === "adaptive" ? "adaptive" : "enabled", maxReasoningEffort: effort };
  return { bedrock: { structuredOutputMode: "jsonTool", ...(effort && { reasoningConfig: budget || byEffort }) } };
}
