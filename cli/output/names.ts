import type { Skillgate } from "../../sdk/client.js";
import { SkillgateError } from "../../sdk/error.js";

/** Turns an agent's id into its name. A key that may not read agents sees the ids. */
export async function agentNames(client: Skillgate): Promise<(row: { agentId: string }) => string> {
  const names = new Map<string, string>();
  try {
    for await (const { id, name } of client.agents.list({ limit: 200 })) names.set(id, name);
  } catch (error) {
    if (!(error instanceof SkillgateError && error.status === 403)) throw error;
  }
  return ({ agentId }: { agentId: string }): string => names.get(agentId) ?? agentId;
}
