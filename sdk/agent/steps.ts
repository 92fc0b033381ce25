import type { JsonObject } from "../../shared/contract/common.js";
import { invalidArgument } from "../error.js";
import { driverOf } from "./conversation.js";
import type { Driver, Step } from "./driver.js";
import { type Dialect, type History, type ModelCall, readHistory } from "./history.js";
import type { Conversation } from "./options.js";
import { failureOf, type Outcome } from "./outcome.js";

/** A tool of the caller's, which does not pass the gate. One that the provider runs itself has no `run`. */
export interface OwnTool<Definition> {
  definition: Definition;
  run?(input: JsonObject, options: { signal?: AbortSignal }): unknown;
}

export interface StepOptions<Definition> {
  tools?: OwnTool<Definition>[];
  signal?: AbortSignal;
}

export interface Answer extends Outcome {
  id: string;
}

/** A provider's own format, for which the caller makes each request. */
export interface Format<Message, Definition> extends Dialect<Message> {
  nameOf(definition: Definition): string | undefined;
  resultMessages(answers: Answer[]): Message[];
}

const ABORTED = "This call was interrupted. If it had started, it may have taken effect.";

/** Gives each request to make, and adds the results of each reply's calls to `messages`. */
export async function* steps<Message, Definition>(
  format: Format<Message, Definition>,
  conversation: Conversation,
  messages: Message[],
  { tools = [], signal }: StepOptions<Definition>,
): AsyncGenerator<Step<Message>> {
  const driver = driverOf(conversation);
  const own = new Map(tools.map((tool) => [format.nameOf(tool.definition) ?? "", tool]));
  driver.stop = undefined;
  for (let isFirst = true; ; isFirst = false) {
    const history = readHistory(messages.map(format.read));
    if (!isFirst && history.last !== "model" && history.unanswered.length === 0) {
      throw invalidArgument("Add the model's reply to the messages, and nothing after it, before the next step.");
    }
    if (history.unanswered.length > 0) {
      messages.push(...format.resultMessages(await answer(driver, history, own, signal)));
    } else if (!isFirst) return;
    signal?.throwIfAborted();
    if (driver.stop) return;
    const step = await driver.prepare(format, messages, { signal, ownNames: [...own.keys()] });
    if (!step || step.isIdle) return;
    yield step;
  }
}

function answer(
  driver: Driver,
  { calls, unanswered, replies }: History,
  own: Map<string, OwnTool<unknown>>,
  signal?: AbortSignal,
): Promise<Answer[]> {
  return Promise.all(
    unanswered.map(async (call: ModelCall): Promise<Answer> => {
      const tool = own.get(call.name);
      const outcome = tool
        ? runOwn(tool, call, signal)
        : driver.call(call, calls.indexOf(call), signal, replies.length - 1);
      try {
        return { id: call.id, ...(await outcome) };
      } catch (error) {
        // An abort leaves the messages fit to be sent again. Other faults leave the calls to be repeated.
        if (signal?.aborted) return { id: call.id, ...failureOf(ABORTED) };
        throw error;
      }
    }),
  );
}

async function runOwn(tool: OwnTool<unknown>, { name, input }: ModelCall, signal?: AbortSignal): Promise<Outcome> {
  if (!tool.run) throw invalidArgument(`The model called your tool "${name}", which has no "run".`);
  if (typeof input !== "object" || !input) return failureOf(`The arguments of ${name} must be a JSON object.`);
  try {
    return { value: await tool.run(input as JsonObject, { signal }), isError: false };
  } catch (error) {
    return failureOf(error);
  }
}
