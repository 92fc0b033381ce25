import type { JsonObject } from "../../shared/contract/common.js";
import type { RunTool } from "../../shared/contract/runs.js";
import type { Entry, ModelCall } from "./history.js";
import type { Conversation } from "./options.js";
import { type Outcome, textOf } from "./outcome.js";
import { type Answer, type Format, type StepOptions, steps } from "./steps.js";

export interface OpenAITool {
  type: "function";
  function: { name: string; description: string; parameters: JsonObject };
}

/** As much of a Chat Completions message as is read here. The official SDK's `ChatCompletionMessageParam` fits. */
export interface OpenAIMessage {
  role: string;
  content?: unknown;
  tool_calls?: ToolCall[] | null;
  tool_call_id?: string;
}

type ToolCall = {
  id: string;
  function?: { name: string; arguments: string };
  custom?: { name: string; input: string };
};
type Definition = { function?: { name: string }; custom?: { name: string } };

export function openaiTools(tools: RunTool[]): OpenAITool[] {
  return tools.map(({ wireName: name, description, inputSchema }) => ({
    type: "function",
    function: { name, description, parameters: { ...inputSchema, type: "object" } },
  }));
}

/** Gives `messages` and `tools` for each request. Add each reply to `messages`; its results are added for you. */
export async function* openaiSteps<Message extends OpenAIMessage, const Own extends Definition = never>(
  conversation: Conversation,
  messages: Message[],
  options: StepOptions<Own> = {},
): AsyncGenerator<{ messages: Message[]; tools?: (Own | OpenAITool)[] }> {
  const own = options.tools?.map(({ definition }) => definition) ?? [];
  for await (const step of steps<OpenAIMessage, Definition>(format, conversation, messages, options)) {
    const tools = [...own, ...openaiTools(step.tools)];
    // The API refuses an empty list.
    yield { messages: step.messages as Message[], ...(tools.length > 0 && { tools }) };
  }
}

const format: Format<OpenAIMessage, Definition> = {
  read(message: OpenAIMessage): Entry {
    if (message.role === "assistant") return { calls: message.tool_calls?.map(callOf) ?? [] };
    if (message.role === "tool") return { results: [{ id: message.tool_call_id ?? "", text: textIn(message) }] };
    return { userSpoke: message.role === "user" };
  },

  rewrite(message: OpenAIMessage, outcomeFor: (text: string) => Outcome | undefined): OpenAIMessage {
    const outcome = message.role === "tool" && outcomeFor(textIn(message));
    return outcome ? { ...message, content: contentOf(outcome) } : message;
  },

  userMessage: (content: string): OpenAIMessage => ({ role: "user", content }),
  nameOf: (definition: Definition): string | undefined => (definition.function ?? definition.custom)?.name,
  resultMessages: (answers: Answer[]): OpenAIMessage[] =>
    answers.map((answer) => ({ role: "tool", tool_call_id: answer.id, content: contentOf(answer) })),
};

function callOf({ id, function: call, custom }: ToolCall): ModelCall {
  if (!call) return { id, name: custom?.name ?? "", input: { input: custom?.input } };
  try {
    return { id, name: call.name, input: JSON.parse(call.arguments.trim() || "{}") };
  } catch {
    // The gate refuses it, in a sentence for the model.
    return { id, name: call.name, input: call.arguments };
  }
}

/** This format has no flag for an error. */
function contentOf(outcome: Outcome): string {
  return outcome.isError ? `Error: ${textOf(outcome)}` : textOf(outcome);
}

function textIn({ content }: OpenAIMessage): string {
  return typeof content === "string" ? content : "";
}
