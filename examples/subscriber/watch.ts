// Follows the log and reports on approvals. It keeps its place in a file, so a restart misses nothing.
import { fileCursor, type LedgerEvent, Skillgate } from "skillgate";

const WATCHED = ["approval_requested", "approval_decided", "agent_skill_loaded"] as const;

const [file] = process.argv.slice(2);
if (!file) throw new Error("Usage: watch.ts CURSOR_FILE");

const stop = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, (): void => stop.abort());

await new Skillgate().events.consume(
  { cursor: fileCursor(file), type: [...WATCHED] },
  (event): void => console.log(`${event.position} ${describe(event)}`),
  { signal: stop.signal },
);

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
