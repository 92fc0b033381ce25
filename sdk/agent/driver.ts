import { type Call, isOpen, type MakeCall, type Run, type RunTool } from "../../shared/contract/runs.js";
import { invalidArgument } from "../error.js";
import type { Runs } from "../resources/runs.js";
import { callIdOf } from "./call-id.js";
import { type CallScope, findCall, followCall, isBadInput, makeCall, repeatCall } from "./calls.js";
import { type Dialect, type History, type ModelCall, readHistory } from "./history.js";
import { News } from "./news.js";
import { awaitedApproval, isHeldForDelivery } from "./open-calls.js";
import type { Conversation, ConversationSettings, Stop } from "./options.js";
import { failureOf, type Outcome, outcomeOf } from "./outcome.js";
import { isUntouched, startTurn } from "./turns.js";

/** What to send the model. */
export interface Step<Message> {
  messages: Message[];
  tools: RunTool[];
  /** The model spoke last, and nothing has happened since. */
  isIdle: boolean;
}

/** While a call is paused the server starts no turn, so `maxTurns` cannot end a loop. This does. */
const STEPS_DURING_A_PAUSE = 20;

/** Drives a run for any model library. All that outlives a process is in the run and in the caller's messages. */
export class Driver implements Conversation {
  stop: Stop | undefined;
  readonly #news = new News();
  /** The step that this process prepared last. */
  #step: number | undefined;

  constructor(
    private readonly runs: Runs,
    private run: Run,
    private readonly settings: ConversationSettings,
  ) {}

  get runId(): string {
    return this.run.id;
  }

  async finish(): Promise<void> {
    await this.runs.finish(this.runId);
  }

  /** Takes up what the messages left paused, and starts the turn unless `advance` has. Gives nothing on a stop. */
  async prepare<Message>(
    dialect: Dialect<Message>,
    messages: Message[],
    { signal, hasAdvanced, ownNames }: { signal?: AbortSignal; hasAdvanced?: boolean; ownNames: string[] },
  ): Promise<Step<Message> | undefined> {
    const history = readHistory(messages.map(dialect.read));
    const isFirst = this.#step === undefined;
    this.stop = undefined;
    this.#step = history.replies.length;
    if (history.last === "user") this.#news.dropNotices();
    await this.takeUp(history, signal);
    if (!this.stop && !hasAdvanced && !(isFirst && (await isUntouched(this.scope(signal))))) {
      await this.advance(history.last === "user", signal, this.#step);
    }
    if (this.stop) return undefined;
    const { tools, deliveries } = this.run;
    refuseClash(tools, ownNames);
    const hasNews = this.#news.deliver(deliveries, history);
    return {
      messages: this.#news.tell(dialect, messages, history),
      tools,
      isIdle: history.last === "model" && !hasNews,
    };
  }

  /** Starts the next turn, or sets `stop`. A call that paused before the user last spoke does not hold the model up. */
  async advance(newMessage: boolean, signal?: AbortSignal, step: number = (this.#step ?? 0) + 1): Promise<void> {
    const { run, refusal } = await startTurn(this.scope(signal), newMessage);
    this.run = run;
    const mayGoOn = refusal === "approval_pending" && step < STEPS_DURING_A_PAUSE;
    if (refusal && !mayGoOn) this.stop = { reason: refusal, calls: [] };
  }

  /** Passes on a call of the model's reply. `step` is given where another process may have asked for that reply. */
  async call(call: ModelCall, index: number, signal?: AbortSignal, step: number = this.#step ?? 0): Promise<Outcome> {
    const scope = this.scope(signal);
    const requestIn = (turn: number): MakeCall => ({
      callId: callIdOf({ turn, step, index }, call.id),
      name: call.name,
      arguments: call.input,
    });
    const { turn } = this.run;
    try {
      // That process may have made the call and started the next turn, and died before it saved the result.
      const earlier = step === this.#step ? undefined : await repeatCall(scope, requestIn(turn - 1));
      return outcomeOf(this.stopIfPaused(earlier ?? (await makeCall(scope, requestIn(turn)))));
    } catch (error) {
      if (isBadInput(error)) return failureOf(error);
      throw error;
    }
  }

  private async takeUp({ paused, last }: History, signal?: AbortSignal): Promise<void> {
    for (const { callId, name, input, isLatest } of paused.filter(({ callId }) => !this.#news.knows(callId))) {
      const isAwaited = isLatest || last === "model";
      const scope = { ...this.scope(signal), ...(!isAwaited && { waitForApproval: false }) };
      const found = await findCall(scope, callId);
      const call = found && (await followCall(scope, { callId, name, arguments: input }, found));
      if (!call || !isOpen(call.status)) this.#news.learn(callId, call);
      else if (isAwaited) this.stopIfPaused(call);
    }
  }

  private stopIfPaused(call: Call): Call {
    if (awaitedApproval(call) && !isHeldForDelivery(call))
      this.stop = { reason: "approval_pending", calls: [...(this.stop?.calls ?? []), call] };
    return call;
  }

  private scope(signal?: AbortSignal): CallScope {
    return { ...this.settings, runs: this.runs, run: this.run, signal };
  }
}

/** Either choice would be wrong: the caller's tool would skip the gate, and the run's would take its arguments. */
function refuseClash(tools: RunTool[], ownNames: string[]): void {
  const clash = tools.find(({ wireName }) => ownNames.includes(wireName));
  if (!clash) return;
  throw invalidArgument(
    `Your own tool "${clash.wireName}" has the name of one of this run's tools. Rename it, or move it to "handlers" if it is the code of that client tool.`,
  );
}
