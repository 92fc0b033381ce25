import type { Call } from "../../shared/contract/runs.js";
import type { Dialect, History } from "./history.js";
import { noticeOf, type Outcome, outcomeOf, pausedCallIn } from "./outcome.js";

const UNKNOWN: Outcome = { value: "This call is not part of the present run. Make it again if needed.", isError: true };

/** How calls ended after the model had gone on, and the telling of it. The caller's messages are never changed. */
export class News {
  readonly #outcomes = new Map<string, Outcome>();
  readonly #delivered = new Set<string>();
  /** Each goes before the reply of its step, in every request until the user speaks again. */
  #notices: { step: number; text: string }[] = [];

  knows(callId: string): boolean {
    return this.#outcomes.has(callId);
  }

  learn(callId: string, call: Call | undefined): void {
    this.#outcomes.set(callId, call ? outcomeOf(call) : UNKNOWN);
  }

  dropNotices(): void {
    this.#notices = [];
  }

  /** Whether any of them is new. */
  deliver(deliveries: Call[], { paused, replies }: History): boolean {
    const fresh = deliveries.filter(({ callId }) => !this.#delivered.has(callId));
    for (const call of fresh) {
      const isInHistory = paused.some(({ callId }) => callId === call.callId);
      this.#delivered.add(call.callId);
      this.learn(call.callId, call);
      this.#notices.push({ step: replies.length, text: noticeOf(call, isInHistory) });
    }
    return fresh.length > 0;
  }

  /** The messages with each stand-in replaced by its call's result, and with the notices. */
  tell<Message>(dialect: Dialect<Message>, messages: Message[], { paused, replies }: History): Message[] {
    const outcomeFor = (text: string): Outcome | undefined => this.#outcomes.get(pausedCallIn(text) ?? "");
    const told = messages.map((message) => (paused.length > 0 ? dialect.rewrite(message, outcomeFor) : message));
    for (const { step, text } of this.#notices.toReversed()) {
      told.splice(replies[step] ?? messages.length, 0, dialect.userMessage(text));
    }
    return told;
  }
}
