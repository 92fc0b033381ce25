import { onTestFinished } from "vitest";
import type { Deployment } from "./deployment.js";
import { type Line, type ScriptedProvider, startProvider } from "./scripted-provider.js";

const environmentFor = ({ baseURL }: ScriptedProvider) => ({
  SKILLGATE_MODEL: "openai/scripted",
  OPENAI_BASE_URL: baseURL,
});

/** Points a deployment's default model at a scripted provider, for one test. */
export async function scriptModel({ platform }: Pick<Deployment, "platform">, ...script: Line[]) {
  const provider = await startProvider(...script);
  platform.config.environment = environmentFor(provider);
  onTestFinished(provider.close);
  return provider;
}

/** The same for as long as `work` takes, which need not be in a test. */
export async function withModel<T>({ platform }: Deployment, script: Line[], work: (origin: string) => Promise<T>) {
  const provider = await startProvider(...script);
  const before = platform.config.environment;
  platform.config.environment = environmentFor(provider);
  try {
    return await work(provider.origin);
  } finally {
    platform.config.environment = before;
    await provider.close();
  }
}

export function taskSkill(slug: string, fields: object = {}) {
  const input_schema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
  return { slug, name: slug, description: `Does ${slug}.`, input_schema, execution_tier: "direct", ...fields };
}
