import type { RunTool } from "../../shared/contract/runs.js";
import type { Entry } from "./history.js";
import type { Conversation } from "./options.js";
import { type Outcome, textOf } from "./outcome.js";
import { type Answer, type Format, type StepOptions, steps } from "./steps.js";

export interface AnthropicTool {
  name: string;
  description: string;
  input_schema: { type: "object"; [keyword: string]: unknown };
}

/** As much of a Messages API message as is read here. The official SDK's `MessageParam` fits. */
export interface AnthropicMessage {
  role: string;
  content: string | Block[];
}

type Definition = {
  name?: string;
  type?: string | null;
  input_schema?: { type: "object"; required?: string[] | null };
};
type Block = { type: string };
type ToolUse = { type: "tool_use"; id: string; name: string; input: unknown };
type ToolResult = { type: "tool_result"; tool_use_id: string; content?: unknown; is_error?: boolean };

export function anthropicTools(tools: RunTool[]): AnthropicTool[] {
  return tools.map(({ wireName: name, description, inputSchema }) => ({
    name,
    description,
    input_schema: { ...inputSchema, type: "object" },
  }));
}

/** Gives `messages` and `tools` for each request. Add each reply to `messages`; its results are added for you. */
export async function* anthropicSteps<Message extends AnthropicMessage, const Own extends Definition = never>(
  conversation: Conversation,
  messages: Message[],
  options: StepOptions<Own> = {},
): AsyncGenerator<{ messages: Message[]; tools: (Own | AnthropicTool)[] }> {
  const own = options.tools?.map(({ definition }) => definition) ?? [];
  for await (const step of steps<AnthropicMessage, Definition>(format, conversation, messages, options)) {
    yield { messages: step.messages as Message[], tools: [...own, ...anthropicTools(step.tools)] };
  }
}

const format: Format<AnthropicMessage, Definition> = {
  read({ role, content }: AnthropicMessage): Entry {
    const blocks = typeof content === "string" ? [{ type: "text" }] : content;
    if (role === "assistant") return { calls: blocks.filter(isToolUse) };
    if (role !== "user") return {};
    const results = blocks.filter(isToolResult).map((block) => ({ id: block.tool_use_id, text: textIn(block) }));
    return { results, userSpoke: results.length < blocks.length };
  },

  rewrite(message: AnthropicMessage, outcomeFor: (text: string) => Outcome | undefined): AnthropicMessage {
    if (typeof message.content === "string") return message;
    const content = message.content.map((block) => {
      const outcome = isToolResult(block) && outcomeFor(textIn(block));
      return outcome ? { ...block, ...resultOf({ id: block.tool_use_id, ...outcome }) } : block;
    });
    return { ...message, content };
  },

  userMessage: (content: string): AnthropicMessage => ({ role: "user", content }),
  nameOf: ({ name }: Definition): string | undefined => name,
  resultMessages: (answers: Answer[]): AnthropicMessage[] => [{ role: "user", content: answers.map(resultOf) }],
};

function resultOf(answer: Answer): ToolResult {
  return { type: "tool_result", tool_use_id: answer.id, content: textOf(answer), is_error: answer.isError };
}

function textIn({ content }: ToolResult): string {
  return typeof content === "string" ? content : "";
}

function isToolUse(block: Block): block is ToolUse {
  return block.type === "tool_use";
}

function isToolResult(block: Block): block is ToolResult {
  return block.type === "tool_result";
}
