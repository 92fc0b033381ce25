import { open } from "node:fs/promises";
import type { Header, LineOf } from "../../shared/backup/format.js";
import { type Entry, readBackup } from "../../shared/backup/read.js";
import { type Progress, startProgress } from "../transfer/progress.js";

export interface Inspection {
  header: Header;
  secrets: LineOf<"secret">[];
  end: LineOf<"end">;
}

/** Progress in events, whose number is known only once the work has begun. */
export class Meter {
  #bar: Progress | undefined;
  #shown = 0;

  constructor(private readonly label: string) {}

  async show(position: number, size: number): Promise<void> {
    this.#bar ??= await startProgress(this.label, size);
    for (; this.#shown < position; this.#shown++) this.#bar.increment();
  }

  stop(): void {
    this.#bar?.stop();
  }
}

export async function* entriesOf(file: string, label: string): AsyncGenerator<Entry> {
  const input = await open(file).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`"${file}" cannot be read (${code}). Check the name.`);
  });
  const meter = new Meter(label);
  let size = 0;
  try {
    if (!(await input.stat()).isFile()) throw new Error(`"${file}" is not a file. Name the backup itself.`);
    for await (const entry of readBackup(input.readLines())) {
      if (entry.type === "header") size = entry.header.size;
      if (entry.type === "batch") await meter.show(entry.batch.frontier.size, size);
      yield entry;
    }
  } finally {
    meter.stop();
    await input.close();
  }
}

/** Reads the whole file, and throws unless all of it is right. */
export async function inspect(file: string): Promise<Inspection> {
  const found: Partial<Inspection> & Pick<Inspection, "secrets"> = { secrets: [] };
  for await (const entry of entriesOf(file, "Checking")) {
    if (entry.type === "header") found.header = entry.header;
    if (entry.type === "secret") found.secrets.push(entry);
    if (entry.type === "end") found.end = entry;
  }
  return found as Inspection;
}
