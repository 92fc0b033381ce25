import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModelV3 } from "@ai-sdk/provider";
import { defaultProvider } from "@aws-sdk/credential-provider-node";
import { quote } from "../../problem.js";
import { environmentOf } from "../environment.js";
import { CallFailure } from "../failure.js";
import type { Surroundings } from "../job.js";
import { Redactor } from "../redaction.js";
import { type Abilities, abilitiesOf } from "./abilities.js";

type Host = Surroundings["platform"];

export interface Model extends Abilities {
  name: string;
  client: LanguageModelV3;
  /** Knows the keys, which a provider's error may quote. */
  redactor: Redactor;
}

const OPENAI = "https://api.openai.com/v1";
/** One for the process, since it remembers what it found until that expires. */
const awsChain = defaultProvider();

export function modelNameOf(model: string | null, platform: Host): string | null {
  return model ?? variable(platform, "SKILLGATE_MODEL") ?? null;
}

/** Every setting is passed on explicitly, or the provider packages would read the process's variables themselves. */
export async function connect(model: string | null, platform: Host): Promise<Model> {
  const name = modelNameOf(model, platform);
  if (name === null) throw unconfigured("No model is named, and there is no default", "SKILLGATE_MODEL");
  const abilities = abilitiesOf(name);
  if (!abilities) {
    throw new CallFailure(
      "model_not_configured",
      `The model ${quote(name)} names no provider. Write it as bedrock/…, anthropic/… or openai/….`,
    );
  }
  const redactor = new Redactor();
  const client = await { anthropic, openai, bedrock }[abilities.provider](abilities.id, platform, redactor);
  return { ...abilities, name, client, redactor };
}

async function anthropic(id: string, platform: Host, redactor: Redactor): Promise<LanguageModelV3> {
  const apiKey = await key(platform, "ANTHROPIC_API_KEY", redactor);
  if (apiKey === undefined) throw unconfigured("There is no key for Anthropic", "ANTHROPIC_API_KEY");
  // Anthropic's own SDK takes this variable without /v1, and the provider package with it.
  const origin = (address(platform, "ANTHROPIC_BASE_URL") ?? "https://api.anthropic.com").replace(/\/v1$/, "");
  return createAnthropic({ apiKey, baseURL: `${origin}/v1` })(id);
}

async function openai(id: string, platform: Host, redactor: Redactor): Promise<LanguageModelV3> {
  const apiKey = await key(platform, "OPENAI_API_KEY", redactor);
  const baseURL = address(platform, "OPENAI_BASE_URL") ?? OPENAI;
  if (baseURL === OPENAI && apiKey === undefined) {
    throw unconfigured("There is no key for OpenAI, and no other server", "OPENAI_API_KEY or OPENAI_BASE_URL");
  }
  return createOpenAICompatible({
    name: "openai",
    baseURL,
    apiKey,
    supportsStructuredOutputs: true,
    // OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
    transformRequestBody: ({ max_tokens, ...body }) => ({
      ...body,
      [baseURL === OPENAI ? "max_completion_tokens" : "max_tokens"]: max_tokens,
    }),
  })(id);
}

async function bedrock(id: string, platform: Host, redactor: Redactor): Promise<LanguageModelV3> {
  const region = variable(platform, "AWS_REGION") ?? variable(platform, "AWS_DEFAULT_REGION");
  if (region === undefined) throw unconfigured("There is no region for Bedrock", "AWS_REGION");
  const apiKey = variable(platform, "AWS_BEARER_TOKEN_BEDROCK") ?? "";
  if (apiKey !== "") redactor.add(apiKey);
  const accessKeyId = variable(platform, "AWS_ACCESS_KEY_ID");
  const secretAccessKey = variable(platform, "AWS_SECRET_ACCESS_KEY");
  return createAmazonBedrock({
    region,
    apiKey,
    baseURL: address(platform, "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"),
    async credentialProvider() {
      const found =
        accessKeyId && secretAccessKey
          ? { accessKeyId, secretAccessKey, sessionToken: variable(platform, "AWS_SESSION_TOKEN") }
          : await awsChain();
      for (const part of [found.accessKeyId, found.secretAccessKey, found.sessionToken]) if (part) redactor.add(part);
      return found;
    },
  })(id);
}

function variable(platform: Host, name: string): string | undefined {
  return environmentOf(platform)[name]?.trim() || undefined;
}

function address(platform: Host, name: string): string | undefined {
  const value = variable(platform, name);
  if (value === undefined || (/^https?:\/\//i.test(value) && URL.canParse(value))) return value?.replace(/\/+$/, "");
  throw unconfigured("The provider's address is not an http:// or https:// URL", name);
}

async function key(platform: Host, name: string, redactor: Redactor): Promise<string | undefined> {
  const value = variable(platform, name) ?? ((await platform.secrets.get(`models/${name}`))?.trim() || undefined);
  if (value !== undefined) redactor.add(value);
  return value;
}

function unconfigured(cause: string, variables: string): CallFailure {
  return new CallFailure("model_not_configured", `${cause}. The operator must set ${variables}.`);
}
