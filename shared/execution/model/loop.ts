import { cut } from "../../problem.js";
import { CallFailure } from "../failure.js";
import type { Surroundings } from "../job.js";
import { answerCall } from "./calls.js";
import { jsonIn } from "./json.js";
import { connect, type Model } from "./providers.js";
import { ask, type Reply } from "./request.js";
import { settingsOf } from "./settings.js";
import { addReply, addUserMessage, finalText, openCalls, textOf, wasJustSaid } from "./state.js";
import type { Answer, Loop, LoopState, Round } from "./types.js";

const JSON_ONLY = "Now give that answer as JSON only.";

/**
 * Asks the model and runs its calls, in order, until it answers. Each step is decided from `state` alone, so a
 * resumed loop takes the same path as one that was never stopped.
 */
export async function runLoop(loop: Loop, state: LoopState, platform: Surroundings["platform"]): Promise<Answer> {
  let model: Model | undefined;
  let round: Round | undefined;
  for (;;) {
    const text = finalText(state.messages);
    if (text !== undefined) {
      const parsed = loop.structured ? jsonIn(text) : {};
      if (parsed) return { text, ...parsed };
      throw notJson(text);
    }
    loop.signal.throwIfAborted();
    // Before the calls: nobody would read their results.
    if (state.rounds >= loop.maxRounds) {
      throw new CallFailure(
        "max_agent_turns",
        `The model had no answer after max_agent_turns (${loop.maxRounds}) requests. Its earlier tool calls took effect.`,
      );
    }
    for (const call of openCalls(state.messages)) {
      round ??= await loop.round(state.rounds);
      await answerCall(call, round, loop, state);
    }
    model ??= await connect(loop.model, platform);
    round = await loop.round(state.rounds + 1);
    await takeTurn(model, round, loop, state);
    await loop.save?.(state);
  }
}

async function takeTurn(model: Model, { tools, notes = [] }: Round, loop: Loop, state: LoopState): Promise<void> {
  const { messages } = state;
  for (const note of notes.filter((note) => !wasJustSaid(messages, note))) addUserMessage(messages, note);
  const insist = loop.structured !== undefined && wasJustSaid(messages, JSON_ONLY);
  const settings = settingsOf(model, loop, { history: messages, tools, insist });
  const reply = await ask(model, loop, settings);
  state.rounds += 1;
  state.inputTokens += reply.inputTokens;
  state.outputTokens += reply.outputTokens;
  state.cachedTokens += reply.cachedTokens;
  addReply(messages, usable(reply, loop));

  // JSON that could only be asked for, beside tools or thinking, is forced in one more request.
  const text = finalText(messages);
  const unforced = loop.structured && !settings.responseFormat && !insist && state.rounds < loop.maxRounds;
  if (unforced && text !== undefined && !jsonIn(text)) addUserMessage(messages, JSON_ONLY);
}

function usable({ parts, finish }: Reply, loop: Loop): Reply["parts"] {
  const text = textOf(parts).trim();
  if (finish === "content-filter") {
    throw new CallFailure(
      "model_refused",
      `The model refused, or its provider's filter stopped it. ${cut(text, 500)}`.trim(),
    );
  }
  if (finish === "error") throw new CallFailure("model_error", "The provider stopped the answer with an error.");
  if (finish !== "length") return parts;
  if (loop.structured || text === "" || parts.some(({ type }) => type === "tool-call")) {
    throw new CallFailure(
      "max_tokens",
      `The model reached max_tokens (${loop.maxTokens}) before its answer was usable. Ask for less, or raise it.`,
    );
  }
  return [...parts, { type: "text", text: `… [truncated at max_tokens, ${loop.maxTokens}]` }];
}

function notJson(text: string): CallFailure {
  return new CallFailure("invalid_result", `The model's answer is not valid JSON. It began: ${cut(text, 200)}`);
}
