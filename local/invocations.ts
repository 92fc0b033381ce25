/** Handlers that were invoked as EventBridge invokes them: nobody waits for one, until the host stops. */
export class Invocations {
  /** A signal for each: on Node 20, `AbortSignal.any` leaks a little on one that lives long. */
  readonly #running = new Map<AbortController, Promise<void>>();

  /** `handler` must not reject. */
  start(handler: (interrupt: AbortSignal) => Promise<void>): void {
    const interrupt = new AbortController();
    this.#running.set(
      interrupt,
      handler(interrupt.signal).finally(() => this.#running.delete(interrupt)),
    );
  }

  /** Waits for them all, and interrupts those that outlast its patience. */
  async drain(patienceMs: number): Promise<void> {
    const impatient = setTimeout(() => {
      for (const interrupt of this.#running.keys()) interrupt.abort();
    }, patienceMs);
    await Promise.all(this.#running.values());
    clearTimeout(impatient);
  }
}
