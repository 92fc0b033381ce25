import "./diff.css";
import { type ReactNode, useMemo } from "react";
import { CodeBlock } from "../ui/code.js";
import { Notice } from "../ui/notice.js";
import { Visible } from "../ui/visible.js";
import { diffRows, type Row } from "./rows.js";

const SIGNS = { added: "+", removed: "−", same: "", gap: "" };

export function Diff({ label, before, after }: { label: string; before: string; after: string }): ReactNode {
  const rows = useMemo(() => diffRows(before, after), [before, after]);
  if (rows?.length === 0) {
    return (
      <p className="muted">
        <Visible text={`${label}: ${before === after ? "the text is the same" : "only line endings differ"}.`} />
      </p>
    );
  }
  if (!rows) {
    return (
      <div className="stack">
        <Notice tone="warning">Too much has changed to compare line by line. This is the new text in full.</Notice>
        <CodeBlock text={after} />
      </div>
    );
  }
  const count = (kind: Row["kind"]): number => rows.filter((row) => row.kind === kind).length;
  return (
    <figure className="diff">
      <figcaption className="row">
        <span className="grow">
          <Visible text={label} />
        </span>
        <span data-tone="success">+{count("added")}</span>
        <span data-tone="danger">−{count("removed")}</span>
      </figcaption>
      {rows.map((row) => (
        <Line key={`${row.kind} ${row.before} ${row.after}`} row={row} />
      ))}
    </figure>
  );
}

function Line({ row: { kind, before, after, text, parts } }: { row: Row }): ReactNode {
  if (kind === "gap") return <div className="gap">⋯ unchanged up to line {before}</div>;
  const Text = kind === "added" ? "ins" : kind === "removed" ? "del" : "span";
  return (
    <div className="line" data-tone={{ added: "success", removed: "danger", same: undefined }[kind]}>
      <span className="number">{before}</span>
      <span className="number">{after}</span>
      <span className="sign">{SIGNS[kind]}</span>
      <Text>
        {(parts ?? [{ at: 0, text, changed: false }]).map((part) => (
          <span key={part.at} className={part.changed ? "word" : undefined}>
            <Visible text={part.text} />
          </span>
        ))}
      </Text>
    </div>
  );
}
