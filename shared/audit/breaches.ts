import type { LedgerEvent } from "../contract/events.js";
import { callEvents } from "../events/call-events.js";
import type { CurrentEvent } from "../events/envelope.js";
import { builtinCallEvents } from "../events/run-events.js";
import { isOneOf } from "../events/types.js";
import { upcast } from "../events/versions.js";
import { quote } from "../kernel/problem.js";
import { type Findings, list, type Verdict } from "./finding.js";
import { Replay } from "./replay.js";

/** Replays the rules, and lists what breaks them. */
export class Breaches {
  readonly findings: Findings = { listed: [], unlisted: 0 };
  readonly #replay = new Replay();
  #previous: { event: LedgerEvent; line: number } | undefined;

  /** Takes the log's next event, whose shape was checked. */
  next(event: LedgerEvent, line: number): void {
    const current = upcast<CurrentEvent>(event);
    this.#report(this.#replay.judgeFollower(current));
    this.#previous = { event, line };
    this.#report(this.#replay.next(current));
  }

  /** The log is whole, and ends here. */
  end(): void {
    this.#report(this.#replay.judgeFollower());
  }

  /** Adds a breach of the rules, at the event that was replayed last. */
  #report(breach: Verdict): void {
    if (!breach || !this.#previous) return;
    const { event, line } = this.#previous;
    const message = `${subjectOf(event)} was not authorised: ${breach.message}.`;
    list(this.findings, { ...breach, message, line, position: event.position });
  }
}

function subjectOf(event: LedgerEvent): string {
  const namesCall =
    isOneOf(callEvents, event) || (isOneOf(builtinCallEvents, event) && event.type !== "agent_skill_proposed");
  const call = namesCall ? ` of ${quote(event.data.name)} (call ${quote(event.data.callId)})` : "";
  return `${event.type}${call} in ${event.stream}`;
}
