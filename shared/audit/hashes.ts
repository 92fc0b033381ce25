import type { Checkpoint } from "../contract/audit.js";
import { sha256Hex } from "../kernel/digest.js";
import { rootHash } from "../ledger/merkle.js";
import { BlobWalk, blobsListedIn, blobsNamedIn, type NamedBlob } from "./blobs.js";
import { type Finding, type Findings, finding, list } from "./finding.js";
import { Leaves } from "./leaves.js";
import type { LastLine } from "./lines.js";
import { judgeGrowth, judgeRoot } from "./seal.js";

export interface HashReport {
  /** How the events differ from those of the export's checkpoint, or of the saved one. */
  changes: Finding[];
  blobFaults: Findings;
  blobCount: number;
}

/** Checks all that is hashed. It needs only the events' text, so it can run in another thread than the rules. */
export interface HashCheck {
  /** Takes the canonical JSON of the log's next event. */
  next(leaf: string, line: number): void;
  end(last: LastLine): void;
  readonly report: HashReport;
}

/** The blobs that were exported with a log. */
export interface BlobSource {
  read(name: string): Uint8Array | undefined;
  /** Where a blob should be, for a message. */
  placeOf(name: string): string;
}

export function emptyHashReport(): HashReport {
  return { changes: [], blobFaults: { listed: [], unlisted: 0 }, blobCount: 0 };
}

export class Hashes implements HashCheck {
  readonly report: HashReport = emptyHashReport();
  readonly #leaves = new Leaves();
  readonly #walk = new BlobWalk();
  /** The root hash of as many events as the saved checkpoint covers. */
  #rootThen: string | undefined;

  constructor(
    private readonly since?: Checkpoint,
    private readonly blobs?: BlobSource,
  ) {
    this.#noteRoot();
  }

  next(leaf: string, line: number): void {
    this.#leaves.add(leaf);
    this.#noteRoot();
    if (this.blobs) this.#checkBlobs(this.blobs, blobsNamedIn(leaf), line);
  }

  end(last: LastLine): void {
    const changes = judgeRoot(last, this.#leaves);
    const rewritten = this.since && changes.length === 0 && judgeGrowth(this.since, this.#leaves.size, this.#rootThen);
    this.report.changes = rewritten ? [rewritten] : changes;
  }

  #checkBlobs(source: BlobSource, named: NamedBlob[], line: number): void {
    for (const { name, listsFiles } of this.#walk.fresh(named)) {
      this.report.blobCount = this.#walk.count;
      const bytes = source.read(name);
      if (bytes && sha256Hex(bytes) === name) {
        if (listsFiles) this.#checkBlobs(source, blobsListedIn(bytes), line);
        continue;
      }
      const fault = bytes
        ? finding("blob_changed", `The blob ${source.placeOf(name)} does not match its digest.`)
        : finding("blob_missing", `It names the blob sha256:${name}, but ${source.placeOf(name)} is missing.`);
      list(this.report.blobFaults, { line, position: this.#leaves.size, ...fault });
    }
  }

  #noteRoot(): void {
    if (this.#leaves.size === this.since?.size) this.#rootThen = rootHash(this.#leaves.frontier).toString("base64");
  }
}
