import { type FinishReason, generateText, jsonSchema, type ToolSet, wrapLanguageModel } from "ai";
import type { Model } from "./providers.js";
import { persistently } from "./retry.js";
import { inAuthorsOrder } from "./schema-order.js";
import type { Settings } from "./settings.js";
import { type Part, spokenName } from "./state.js";
import type { Loop, LoopTool, Tokens } from "./types.js";

export interface Reply extends Tokens {
  parts: Part[];
  finish: FinishReason;
}

/** One request. No tool is run here: the loop must save its state between calls. */
export async function ask(model: Model, loop: Loop, settings: Settings): Promise<Reply> {
  const { messages, providerOptions, responseFormat } = settings;
  const client = wrapLanguageModel({
    model: model.client,
    middleware: {
      specificationVersion: "v3",
      // Set here, the format leaves the parsing to the loop, which counts the tokens of a bad answer too.
      transformParams: async ({ params }) => ({ ...params, responseFormat }),
      // The package would print these at every request. A skill's warnings are given when it is saved.
      wrapGenerate: async ({ doGenerate }) => ({ ...(await doGenerate()), warnings: [] }),
    },
  });
  const { content, usage, finishReason } = await persistently(
    () =>
      generateText({
        model: client,
        system: messages.filter((message) => message.role === "system"),
        messages: messages.filter((message) => message.role !== "system"),
        tools: toolSetOf(settings.tools),
        maxOutputTokens: loop.maxTokens,
        providerOptions,
        maxRetries: 0,
        abortSignal: loop.signal,
      }),
    model,
    loop,
  );
  const parts = content.flatMap((part): Part[] => {
    if (part.type === "text") return part.text === "" ? [] : [{ type: "text", text: part.text.toWellFormed() }];
    // Signed thinking must go back to the provider as it came.
    const signed = "providerMetadata" in part && part.providerMetadata && { providerOptions: part.providerMetadata };
    if (part.type === "reasoning") return [{ type: "reasoning", text: part.text, ...signed }];
    if (part.type !== "tool-call") return [];
    const input: unknown = part.input === "" ? {} : (part.input ?? {});
    return [{ type: "tool-call", toolCallId: part.toolCallId, toolName: spokenName(part.toolName), input, ...signed }];
  });
  return {
    parts: parts.some(({ type }) => type !== "reasoning") ? parts : [],
    finish: finishReason,
    inputTokens: usage.inputTokens ?? 0,
    outputTokens: usage.outputTokens ?? 0,
    cachedTokens: usage.inputTokenDetails.cacheReadTokens ?? 0,
  };
}

function toolSetOf(tools: LoopTool[]): ToolSet | undefined {
  if (tools.length === 0) return undefined;
  const entries = tools.map(({ name, description, inputSchema }) => [
    spokenName(name),
    // Providers refuse a schema that does not say that it is of an object.
    { description, inputSchema: jsonSchema({ properties: {}, ...inAuthorsOrder(inputSchema), type: "object" }) },
  ]);
  return Object.fromEntries(entries);
}
