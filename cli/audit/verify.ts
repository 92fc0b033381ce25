import { statSync } from "node:fs";
import type { Finding } from "../../shared/audit/finding.js";
import { Hashes } from "../../shared/audit/hashes.js";
import { SavedCheckpoint } from "../../shared/audit/lines.js";
import { type Report, Verifier } from "../../shared/audit/verifier.js";
import type { Checkpoint } from "../../shared/contract/audit.js";
import { isSigned } from "../../shared/ledger/checkpoint.js";
import { isPublicKey } from "../../shared/ledger/note.js";
import { readDocument } from "../input/document.js";
import { statFile } from "../input/file.js";
import { type Format, print } from "../output/print.js";
import { visibleLine } from "../output/visible.js";
import { blobsIn } from "./blob-folder.js";
import { readLines } from "./read-lines.js";

export interface VerifyFlags extends Format {
  publicKey?: string;
  since?: string;
  blobs?: string;
}

/** Below this size, starting a second thread takes longer than verifying the file. */
const THREAD_FROM_BYTES = 8 * 1024 * 1024;

const UNCHECKED = {
  signer:
    "The signer was not checked: anyone can sign a log of their own. Pass --public-key with a key that you trust.",
  rollback:
    "A rollback was not ruled out: an older or rewritten log verifies too. Pass --since with a saved checkpoint.",
  blobs: "Bodies and definitions were not checked. Export and verify with --blobs.",
};

interface Result extends Report {
  ok: boolean;
  blobs: number;
  unchecked: (keyof typeof UNCHECKED)[];
}

export async function verifyExport(path: string, flags: VerifyFlags): Promise<void> {
  const publicKey = flags.publicKey?.trim();
  if (publicKey !== undefined && !isPublicKey(publicKey)) {
    throw new Error("--public-key is not a public key. Copy the whole publicKey of a checkpoint: skillgate/…+ID+KEY.");
  }
  if (flags.blobs !== undefined && !statSync(flags.blobs, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`${JSON.stringify(flags.blobs)} is not a folder. Give --blobs the folder that the export wrote.`);
  }
  const since = flags.since === undefined ? undefined : await readSaved(flags.since);
  const thread = isWorthAThread(path)
    ? new (await import("./hash-thread.js")).HashThread(since, flags.blobs)
    : undefined;
  const hashes = thread ?? new Hashes(since, blobsIn(flags.blobs));
  const verifier = new Verifier({ publicKey, since }, hashes);
  try {
    for await (const lines of readLines(path)) {
      for (const line of lines) verifier.read(line);
      if (verifier.hasGivenUp) break;
      await thread?.send();
    }
    await thread?.send(0);
  } finally {
    await thread?.stop();
  }

  const report = verifier.finish();
  // Without a public key, the signer is checked against the key of the saved checkpoint.
  const given = { signer: publicKey ?? since, rollback: since, blobs: flags.blobs };
  const unchecked = (["signer", "rollback", "blobs"] as const).filter((what) => given[what] === undefined);
  const result: Result = { ok: report.findings.length === 0, ...report, blobs: hashes.report.blobCount, unchecked };
  if (!result.ok) process.exitCode = 1;
  await print(flags, result, (): string => describe(result));
}

function isWorthAThread(path: string): boolean {
  return path !== "-" && statFile(path).size >= THREAD_FROM_BYTES;
}

/** A checkpoint as the API answers it, or the last line of an earlier export. */
async function readSaved(path: string): Promise<Checkpoint> {
  const saved = (await readDocument(path)) as { checkpoint?: unknown } | null;
  const { data } = SavedCheckpoint.safeParse(saved?.checkpoint ?? saved);
  const name = JSON.stringify(path);
  if (!data) throw new Error(`${name} is not a checkpoint. Save one with "skillgate audit checkpoint > FILE".`);
  if (!isSigned(data))
    throw new Error(`The checkpoint in ${name} does not match its own signature, so it was changed.`);
  return data;
}

function describe({ ok, events, checkpoint, findings, unlisted, blobs, unchecked }: Result): string {
  const notes = unchecked.map((what) => UNCHECKED[what]);
  const lines = ok
    ? [
        `Verified ${events} events${blobs > 0 ? ` and ${blobs} blobs` : ""}. Every load and call was authorised.`,
        `Root hash  ${checkpoint?.rootHash}`,
        `Signed by  ${checkpoint?.publicKey}`,
        ...notes,
      ]
    : [
        ...notes,
        "The export does not verify:",
        ...findings.map(lineOf),
        ...(unlisted > 0 ? [`And ${unlisted} more.`] : []),
      ];
  return lines.map(visibleLine).join("\n");
}

function lineOf({ code, message, line, position }: Finding): string {
  const where = [position && `position ${position}`, line && `line ${line}`].filter(Boolean).join(", ");
  return `- ${where && `At ${where}: `}${message} [${code}]`;
}
