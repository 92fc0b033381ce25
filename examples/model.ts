import { anthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel } from "ai";

const { MODEL, MODEL_URL, MODEL_API_KEY } = process.env;
if (!MODEL) throw new Error("Set MODEL to a model's name, and either ANTHROPIC_API_KEY or MODEL_URL.");

/** `MODEL_URL` is any OpenAI-compatible server, such as Ollama's http://127.0.0.1:11434/v1. */
export const model: LanguageModel = MODEL_URL
  ? createOpenAICompatible({ name: "compatible", baseURL: MODEL_URL, apiKey: MODEL_API_KEY })(MODEL)
  : anthropic(MODEL);
