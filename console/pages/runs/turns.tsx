import { type ReactNode, useMemo, useState } from "react";
import type { RunLogEntry } from "../../../shared/contract/events.js";
import { dateTime, plural } from "../../text/format.js";
import { Badge } from "../../ui/badge.js";
import { Button } from "../../ui/button.js";
import { Visible } from "../../ui/visible.js";
import { lengthOf, linesFrom } from "./lines.js";
import { StepRow } from "./step.js";
import { timelineOf } from "./timeline.js";
import "./runs.css";

/** A run may have 10,000 calls, so the page starts with its last lines. */
const LINES_AT_ONCE = 200;

export function Turns(props: { runId: string; entries: RunLogEntry[]; finishedAt?: string }): ReactNode {
  const { runId, entries, finishedAt } = props;
  const turns = useMemo(() => timelineOf(entries), [entries]);
  const [skipped, setSkipped] = useState(() => Math.max(0, lengthOf(turns) - LINES_AT_ONCE));
  const calls = turns.reduce((sum, { steps }) => sum + steps.length, 0);
  return (
    <section className="stack" aria-label="Timeline">
      <div className="row">
        <h2>Timeline</h2>
        <span className="muted grow">
          {plural(turns.length, "turn")}, {plural(calls, "call")}
        </span>
        {skipped > 0 && (
          <Button small onClick={() => setSkipped(Math.max(0, skipped - LINES_AT_ONCE))}>
            Show earlier
          </Button>
        )}
      </div>
      <ol className="plain run-turns">
        {linesFrom(turns, skipped).map(({ number, at, newMessage, state, steps }) => (
          <li key={number}>
            <div className="row">
              <h3>Turn {number}</h3>
              {newMessage && <Badge>New message</Badge>}
              {state && (
                <span className="muted">
                  in <Visible text={state} />
                </span>
              )}
              <time className="muted small" dateTime={at}>
                {dateTime(at)}
              </time>
              {steps.length === 0 && <span className="muted small">No calls</span>}
            </div>
            {steps.length > 0 && (
              <ol className="plain card run-steps">
                {steps.map((step) => (
                  <StepRow key={step.callId} runId={runId} step={step} />
                ))}
              </ol>
            )}
          </li>
        ))}
        <li className="muted" data-live={!finishedAt}>
          {finishedAt ? `Finished ${dateTime(finishedAt)}` : "Open. New calls appear as they are made."}
        </li>
      </ol>
    </section>
  );
}
