export type Provider = "bedrock" | "anthropic" | "openai";

/** What a model can be asked for, as far as its name tells. Asking for more makes a provider refuse the request. */
export interface Abilities {
  provider: Provider;
  /** The provider's own name for it. */
  id: string;
  /** Claude takes a budget of tokens up to 4.5, and decides for itself from 4.6 on. */
  thinking: "budget" | "adaptive" | "effort" | "none";
  /** What is marked for the prompt cache. An `automatic` cache takes no marks, and cannot be turned off. */
  caching: "history" | "system" | "automatic" | "none";
  /** How JSON is forced: a format rules out tool calls on Ollama and vLLM, and a forced tool rules out thinking. */
  json: "format" | "tool" | "none";
}

export function abilitiesOf(model: string): Abilities | undefined {
  const [, provider, id] = /^(bedrock|anthropic|openai)\/(\S+)$/.exec(model) ?? [];
  if (id === undefined) return undefined;
  if (provider === "openai") return { provider, id, thinking: "effort", caching: "automatic", json: "format" };
  if (provider === "anthropic") return { provider, id, thinking: claudeThinking(id), caching: "history", json: "tool" };
  return { provider: "bedrock", id, ...onBedrock(id) };
}

function claudeThinking(id: string): Abilities["thinking"] {
  if (/claude-3-(?!7)/.test(id)) return "none";
  return /claude-[a-z]+-(4-[6-9]|[5-9])(?!\d)/.test(id) ? "adaptive" : "budget";
}

function onBedrock(id: string): Pick<Abilities, "thinking" | "caching" | "json"> {
  if (id.includes("anthropic.")) {
    const caching = /claude-3-(?!7|5-haiku)/.test(id) ? "none" : "history";
    return { thinking: claudeThinking(id), caching, json: "tool" };
  }
  if (id.includes("amazon.nova")) {
    return { thinking: id.includes("nova-2") ? "effort" : "none", caching: "system", json: "tool" };
  }
  return { thinking: id.includes("openai.") ? "effort" : "none", caching: "none", json: "none" };
}
