import { on } from "node:events";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { emptyHashReport, type HashCheck, Hashes, type HashReport } from "../../shared/audit/hashes.js";
import type { LastLine } from "../../shared/audit/lines.js";
import type { Checkpoint } from "../../shared/contract/audit.js";
import { blobsIn } from "./blob-folder.js";

// Both ends of the thread are in this file. It is loaded on demand, so in the package too it is a file of its own.

const ROLE = "hashes";
/** How far the reading may run ahead of the hashing, which bounds the memory between them. */
const BATCHES_AHEAD = 16;

interface Task {
  role: typeof ROLE;
  since: Checkpoint | undefined;
  blobFolder: string | undefined;
}

interface Batch {
  leaves: string[];
  lines: number[];
  last?: LastLine;
}

/** Hashes the events and the blobs in a second thread, while the first parses the file and replays the rules. */
export class HashThread implements HashCheck {
  report: HashReport = emptyHashReport();

  readonly #worker: Worker;
  /** One for each batch. Reading it throws if the thread has failed. */
  readonly #answers: AsyncIterator<unknown[]>;
  #batch: Batch = { leaves: [], lines: [] };
  #unanswered = 0;

  constructor(since: Checkpoint | undefined, blobFolder: string | undefined) {
    const task: Task = { role: ROLE, since, blobFolder };
    // The thread keeps little, so it needs less room for new objects than V8 would give it.
    const resourceLimits = { maxYoungGenerationSizeMb: 6 };
    this.#worker = new Worker(new URL(import.meta.url), { workerData: task, resourceLimits });
    this.#answers = on(this.#worker, "message");
  }

  next(leaf: string, line: number): void {
    this.#batch.leaves.push(leaf);
    this.#batch.lines.push(line);
  }

  end(last: LastLine): void {
    this.#batch.last = last;
  }

  /** Sends the events so far, and waits until at most `ahead` batches are not hashed. With 0, `report` is whole. */
  async send(ahead: number = BATCHES_AHEAD): Promise<void> {
    this.#worker.postMessage(this.#batch);
    this.#batch = { leaves: [], lines: [] };
    for (this.#unanswered++; this.#unanswered > ahead; this.#unanswered--) {
      [this.report] = (await this.#answers.next()).value as [HashReport];
    }
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }
}

if ((workerData as Task | null)?.role === ROLE) {
  const { since, blobFolder } = workerData as Task;
  const hashes = new Hashes(since, blobsIn(blobFolder));
  parentPort?.on("message", ({ leaves, lines, last }: Batch) => {
    for (const [index, leaf] of leaves.entries()) hashes.next(leaf, lines[index] as number);
    if (last) hashes.end(last);
    parentPort?.postMessage(hashes.report);
  });
}
