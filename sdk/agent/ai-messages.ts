import type { JSONValue, ModelMessage, ToolResultPart } from "ai";
import type { Dialect, Entry } from "./history.js";
import { type Outcome, textOf } from "./outcome.js";

export const aiDialect: Dialect<ModelMessage> = {
  read({ role, content }: ModelMessage): Entry {
    if (role === "system") return {};
    if (role === "user") return { userSpoke: true };
    const parts = typeof content === "string" ? [] : content;
    if (role === "tool") {
      const results = parts.filter((part) => part.type === "tool-result");
      return { results: results.map((part) => ({ id: part.toolCallId, text: textIn(part) })) };
    }
    const calls = parts.filter((part) => part.type === "tool-call");
    return { calls: calls.map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, input })) };
  },

  rewrite(message: ModelMessage, outcomeFor: (text: string) => Outcome | undefined): ModelMessage {
    if (message.role !== "tool") return message;
    const content = message.content.map((part) => {
      const outcome = part.type === "tool-result" && outcomeFor(textIn(part));
      return outcome ? { ...part, output: outputOf(outcome) } : part;
    });
    return { ...message, content };
  },

  userMessage: (content: string): ModelMessage => ({ role: "user", content }),
};

function textIn({ output }: ToolResultPart): string {
  return output.type === "text" ? output.value : "";
}

function outputOf(outcome: Outcome): ToolResultPart["output"] {
  const { value, isError } = outcome;
  if (isError) return { type: "error-text", value: textOf(outcome) };
  return typeof value === "string" ? { type: "text", value } : { type: "json", value: value as JSONValue };
}
