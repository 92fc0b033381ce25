import { Skillgate } from "../client.js";
import { invalidArgument, SkillgateError } from "../error.js";
import { Driver } from "./driver.js";
import type { Conversation, ConversationOptions } from "./options.js";

/** Starts a run, or finds it again by `runId` or `externalId`. */
export async function openConversation(options: ConversationOptions): Promise<Conversation> {
  const { client = new Skillgate(), signal } = options;
  // Asked by value, since `runId: saved?.runId` beside an `agentId` is a natural thing to write.
  const { runId, agentId, externalId, subject, context } = options as Partial<UnionOf<ConversationOptions>>;
  if (!runId && !agentId) throw invalidArgument("A conversation needs an agentId, or the runId of an earlier one.");
  const run = runId
    ? await client.runs.get(runId, { signal })
    : await client.runs.start({ agentId: agentId as string, externalId, subject, context }, { signal });
  if (run.status === "finished") {
    const detail = `The run ${run.id} is finished. Start another one, with another externalId if it had one.`;
    throw new SkillgateError({ status: 409, code: "run_finished", detail });
  }
  return new Driver(client.runs, run, options);
}

type UnionOf<Options> = Extract<Options, { runId: string }> & Extract<Options, { agentId: string }>;

export function driverOf(conversation: Conversation): Driver {
  if (conversation instanceof Driver) return conversation;
  throw invalidArgument("This is not a conversation. Pass what `await openConversation(…)` gives.");
}
