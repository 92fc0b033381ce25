import { log } from "../shared/log.js";

const AFTER_FAILURE_MS = 1000;

/** Background work that never runs beside itself. A request that comes while it runs makes it run once more. */
export class Chore {
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #againIn: number | undefined;
  #stopped = false;

  constructor(
    private readonly name: string,
    private readonly work: () => Promise<unknown>,
    /** Without it, the chore runs only when asked, or after a failure. */
    private readonly everyMs?: number,
  ) {}

  request(delayMs = 0): void {
    if (this.#stopped) return;
    if (this.#running) this.#againIn = Math.min(this.#againIn ?? delayMs, delayMs);
    else this.#timer ??= setTimeout(() => this.#start(), delayMs);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    await this.#running;
  }

  #start(): void {
    this.#timer = undefined;
    this.#running = this.work().then(
      () => this.#finish(this.#againIn ?? this.everyMs),
      (error: unknown) => {
        log.error(`${this.name} failed, and will run again`, { error });
        this.#finish(Math.max(AFTER_FAILURE_MS, this.everyMs ?? 0));
      },
    );
  }

  #finish(againIn: number | undefined): void {
    this.#running = undefined;
    this.#againIn = undefined;
    if (againIn !== undefined) this.request(againIn);
  }
}
