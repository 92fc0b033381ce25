import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { StoreUnavailable } from "../errors.js";

/** As many as the SDK keeps sockets, so that no attempt spends its time waiting for one. */
const CALLS_AT_ONCE = 50;
export const ATTEMPTS = 5;

/** What is left out comes from where the AWS SDK always looks. */
export interface Target {
  region?: string;
  profile?: string;
  endpoint?: string;
  credentials?: { accessKeyId: string; secretAccessKey: string };
}

export interface Connection extends Target {
  /** For the start of one attempt's reply, and for a silence within it. The SDK then tries again. */
  attemptMs: number;
  /** For a whole call: its wait for a turn, every attempt, and the body of the reply. */
  callMs: number;
}

export interface ClientOptions extends Target {
  maxAttempts: number;
  requestHandler: { socketTimeout: number; requestTimeout: number; throwOnRequestTimeout: boolean };
}

/** By default the SDK waits for ever, and given a timeout it only warns. */
export function clientOptions({ attemptMs, callMs: _, ...target }: Connection): ClientOptions {
  return {
    ...target,
    maxAttempts: ATTEMPTS,
    requestHandler: { socketTimeout: attemptMs, requestTimeout: attemptMs, throwOnRequestTimeout: true },
  };
}

/** For the retries that the SDK does not make. */
export function backOff(attempt: number): Promise<void> {
  return sleep(50 * 2 ** attempt * (1 + Math.random()));
}

type Call<T> = (options: { abortSignal: AbortSignal }) => Promise<T>;

/** Every call to one AWS service passes here: it waits for a turn, ends in time, and fails as the ports say. */
export class Service {
  readonly #turns = pLimit(CALLS_AT_ONCE);

  constructor(
    private readonly name: string,
    private readonly connection: Connection,
  ) {}

  /** Undefined where the service answers with one of the `expected` errors. */
  call<T>(call: Call<T>): Promise<T>;
  call<T>(call: Call<T>, expected: string[]): Promise<T | undefined>;
  async call<T>(call: Call<T>, expected: string[] = []): Promise<T | undefined> {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), this.connection.callMs);
    try {
      return await this.#turns(() => {
        deadline.signal.throwIfAborted();
        return call({ abortSignal: deadline.signal });
      });
    } catch (cause) {
      const { name, message } = cause as Error;
      if (expected.includes(name)) return undefined;
      // A fault of ours, which no repeat would mend.
      if (name === "ValidationException") throw cause;
      const reason = deadline.signal.aborted ? `no reply in ${this.connection.callMs} ms` : `${name}: ${message}`;
      throw new StoreUnavailable(`${this.name} failed (${reason})`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}
