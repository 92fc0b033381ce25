import { isCallIdOf } from "./call-id.js";
import { type Outcome, pausedCallIn } from "./outcome.js";

/** A call as the model made it. `id` is the provider's. */
export interface ModelCall {
  id: string;
  name: string;
  input: unknown;
}

/** What matters here of one message. */
export interface Entry {
  /** Present, though perhaps empty, on a reply of the model. */
  calls?: ModelCall[];
  results?: { id: string; text: string }[];
  userSpoke?: boolean;
}

/** How one model library writes messages. */
export interface Dialect<Message> {
  read(message: Message): Entry;
  /** A copy, in which each result that `outcomeFor` knows by its text is replaced. */
  rewrite(message: Message, outcomeFor: (text: string) => Outcome | undefined): Message;
  userMessage(text: string): Message;
}

export interface PausedCall extends ModelCall {
  callId: string;
  /** Neither the user nor the model has spoken since. */
  isLatest: boolean;
}

export interface History {
  /** Whose message is the last. */
  last: "user" | "model" | "tools";
  /** The positions of the model's replies since the user spoke. */
  replies: number[];
  /** The calls of the last reply, and those of them that have no result. */
  calls: ModelCall[];
  unanswered: ModelCall[];
  /** The calls whose result is a stand-in. */
  paused: PausedCall[];
}

export function readHistory(entries: Entry[]): History {
  const history: History = { last: "user", replies: [], calls: [], unanswered: [], paused: [] };
  for (const [position, { calls, results = [], userSpoke }] of entries.entries()) {
    for (const result of results) answer(history, result);
    if (calls || userSpoke) for (const call of history.paused) call.isLatest = false;
    if (userSpoke) Object.assign(history, { last: "user", replies: [], calls: [], unanswered: [] });
    if (calls) {
      Object.assign(history, { last: "model", calls, unanswered: [...calls] });
      history.replies.push(position);
    }
  }
  return history;
}

function answer(history: History, { id, text }: { id: string; text: string }): void {
  history.last = "tools";
  const position = history.unanswered.findIndex((call) => call.id === id);
  const [call] = position < 0 ? [] : history.unanswered.splice(position, 1);
  const callId = pausedCallIn(text);
  // A tool's own output may quote the stand-in of another call.
  if (call && callId && isCallIdOf(callId, id)) history.paused.push({ ...call, callId, isLatest: true });
}
