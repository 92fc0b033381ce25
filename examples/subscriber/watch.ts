// Follows the log and reports on approvals. It keeps its place in a file, so a restart misses nothing.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { type LedgerEvent, Skillgate } from "skillgate";

const WATCHED = ["approval_requested", "approval_decided", "agent_skill_loaded"] as const;

const [file] = process.argv.slice(2);
if (!file) throw new Error("Usage: watch.ts CURSOR_FILE");
const after: number = existsSync(file) ? Number(readFileSync(file, "utf8")) : 0;

const stop = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, (): void => stop.abort());

for await (const event of new Skillgate().events.follow({ after, type: [...WATCHED] }, { signal: stop.signal })) {
  console.log(`${event.position} ${describe(event)}`);
  // After the work, so that a crash repeats an event and never loses one.
  writeFileSync(`${file}.new`, String(event.position));
  renameSync(`${file}.new`, file);
}

function describe({ type, data }: LedgerEvent<(typeof WATCHED)[number]>): string {
  switch (type) {
    case "approval_requested":
      return `${data.approvalId} needs a reviewer`;
    case "approval_decided":
      return `${data.approvalId} was ${data.decision}`;
    case "agent_skill_loaded":
      return `${data.runId} loaded ${data.slug}, and gained ${data.activated.join(", ") || "no tool"}`;
  }
}
