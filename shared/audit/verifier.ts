import type { Checkpoint } from "../contract/audit.js";
import type { LedgerEvent } from "../contract/events.js";
import { Breaches } from "./breaches.js";
import { type Finding, finding, merged } from "./finding.js";
import { type HashCheck, Hashes } from "./hashes.js";
import { judgeShape, type LastLine, readLine } from "./lines.js";
import { judgeSigner, type Trust } from "./seal.js";

export interface Report {
  events: number;
  checkpoint: Checkpoint | null;
  /** Faults of the file itself (hashes, signature) come first, then events that were not authorised. */
  findings: Finding[];
  /** How many further findings were left out of the list. */
  unlisted: number;
}

/** Verifies an export one line at a time, without keeping the events in memory. */
export class Verifier {
  readonly #breaches = new Breaches();
  #events = 0;
  #lines = 0;
  #last: LastLine | undefined;
  /** The first fault in the file's structure, such as a missing or unreadable line. No later event is checked. */
  #break: Finding | undefined;
  /** The first event that is not of a known shape. The rules cannot be replayed past it. */
  #misshapen: Finding | undefined;

  constructor(
    private readonly trust: Trust = {},
    private readonly hashes: HashCheck = new Hashes(trust.since),
  ) {}

  /** Whether reading further is pointless. After a gap, reading goes on to see if the event is only out of order. */
  get hasGivenUp(): boolean {
    return this.#break !== undefined && this.#break.code !== "dropped";
  }

  read(bytes: Buffer): void {
    const line = ++this.#lines;
    const read = this.hasGivenUp ? undefined : readLine(bytes);
    const position = this.#events + 1;
    if (!read) return;
    if (this.#break) {
      if (!("event" in read) || read.event.position !== position) return;
      const message = `This event is out of order: it is on line ${line}.`;
      this.#break = { ...this.#break, code: "reordered", message };
    } else if (this.#last) this.#break = { code: "unsigned_events", line, message: "It follows the checkpoint." };
    else if ("fault" in read) this.#break = { ...read.fault, line };
    else if ("last" in read) {
      this.#last = read.last;
      this.hashes.end(read.last);
      // A file that lacks events may end anywhere, and is reported as truncated.
      if (read.last.checkpoint.size === this.#events && !this.#misshapen) this.#breaches.end();
    } else if (read.event.position !== position)
      this.#break = { ...gap(position, read.event.position), line, position };
    else {
      this.#events++;
      this.hashes.next(read.leaf, line);
      if (!this.#misshapen) this.#pass(read.event, line);
    }
  }

  finish(): Report {
    const { listed, unlisted } = merged(this.#breaches.findings, this.hashes.report.blobFaults);
    const findings = [...this.#judgeFile(), ...(this.#misshapen ? [this.#misshapen] : []), ...listed];
    return {
      events: this.#events,
      checkpoint: this.#last?.checkpoint ?? null,
      findings,
      unlisted,
    };
  }

  #judgeFile(): Finding[] {
    const size = this.#events;
    if (this.#break) return [this.#break];
    if (!this.#last) {
      const end = size === 0 ? "The file is empty" : `The file ends after position ${size}, with no checkpoint`;
      return [finding("truncated", `${end}: it was cut short, or the export did not finish.`)];
    }
    const unsigned = judgeSigner(this.#last.checkpoint, this.trust);
    return [...(unsigned ? [unsigned] : []), ...this.hashes.report.changes];
  }

  #pass(event: LedgerEvent, line: number): void {
    const misshapen = judgeShape(event);
    if (misshapen) {
      const message = `${misshapen.message} The rules were not replayed from here on.`;
      this.#misshapen = { ...misshapen, message, line, position: event.position };
    } else this.#breaches.next(event, line);
  }
}

function gap(expected: number, found: number): Finding {
  return found > expected
    ? finding("dropped", `This event is missing: position ${found} is in its place.`)
    : finding("reordered", `Position ${found} appears here a second time.`);
}
