import { onTestFinished } from "vitest";
import type { Deployment } from "./deployment.js";
import { type Line, startProvider } from "./scripted-provider.js";

/** Points a deployment's default model at a scripted provider, for one test. */
export async function scriptModel({ platform }: Pick<Deployment, "platform">, ...script: Line[]) {
  const provider = await startProvider(...script);
  platform.config.environment = { SKILLGATE_MODEL: "openai/scripted", OPENAI_BASE_URL: provider.baseURL };
  onTestFinished(provider.close);
  return provider;
}

export function taskSkill(slug: string, fields: object = {}) {
  const input_schema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
  return { slug, name: slug, description: `Does ${slug}.`, input_schema, execution_tier: "direct", ...fields };
}
