import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SubToolLog } from "../../../shared/contract/task-skills.js";
import { plural } from "../../text/format.js";
import { StatusBadge } from "../../ui/badge.js";
import { Button } from "../../ui/button.js";
import { CodeBlock } from "../../ui/code.js";
import { Visible } from "../../ui/visible.js";
import { briefDuration } from "./elapsed.js";
import type { Kept } from "./timeline.js";
import "./runs.css";

const ABSENCES = {
  erased: "Erased. The log keeps only a salted digest.",
  held: "Held until the run's next turn.",
};
const SHOWN_AT_FIRST = 3000;

export function Payload({ label, kept }: { label: string; kept?: Kept }): ReactNode {
  if (kept === undefined) return null;
  return (
    <div className="payload">
      <span className="muted small">{label}</span>
      {typeof kept === "string" ? <p className="payload-absent muted">{ABSENCES[kept]}</p> : <Value {...kept} />}
    </div>
  );
}

function Value({ value }: { value: unknown }): ReactNode {
  const [whole, setWhole] = useState(false);
  const text = typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "null");
  return (
    <>
      <CodeBlock text={whole ? text : text.slice(0, SHOWN_AT_FIRST)} />
      {text.length > SHOWN_AT_FIRST && (
        <Button small onClick={() => setWhole(!whole)}>
          {whole ? "Show less" : `Show all ${plural(text.length, "character")}`}
        </Button>
      )}
    </>
  );
}

/** What a task skill's tools were asked and answered. */
export function ToolLog({ calls }: { calls: SubToolLog[] }): ReactNode {
  if (calls.length === 0) return null;
  return (
    <div className="payload">
      <span className="muted small">{plural(calls.length, "tool call")}</span>
      <ol className="plain card run-steps">
        {calls.map(({ tool_name, input, output, succeeded, duration_ms }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the entries have no id, and never move
          <li key={index}>
            <details>
              <summary>
                <span className="mono clip grow">
                  <Visible text={tool_name} />
                </span>
                <span className="muted small">{briefDuration(duration_ms)}</span>
                <StatusBadge status={succeeded ? "completed" : "failed"} />
                <ChevronRight className="step-chevron" aria-hidden />
              </summary>
              <div className="stack step-detail">
                <Payload label="Arguments" kept={{ value: input }} />
                <Payload label="Output" kept={{ value: output }} />
              </div>
            </details>
          </li>
        ))}
      </ol>
    </div>
  );
}
