import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { useAction } from "../../../app/queries.js";
import { useSession } from "../../../app/session.js";
import { plural } from "../../../text/format.js";
import { Badge, StatusBadge } from "../../../ui/badge.js";
import { Button } from "../../../ui/button.js";
import { Checkbox, Field } from "../../../ui/field.js";
import { ErrorNotice } from "../../../ui/notice.js";
import { PageHeader } from "../../../ui/page.js";
import { Table } from "../../../ui/table.js";
import { Segments } from "../../../ui/tabs.js";
import { Visible } from "../../../ui/visible.js";
import { DropZone } from "./drop-zone.js";
import { type Result, send } from "./send.js";
import type { FoundSkill } from "./tree.js";

/** The table stays quick however large the tree is. Refusals come first, so these are the rows that matter. */
const MOST_ROWS = 300;

function pasted(text: string): FoundSkill[] {
  const bytes = new TextEncoder().encode(text);
  return text.trim()
    ? [{ manifest: { path: "Pasted text", size: bytes.length, read: async () => bytes }, files: [] }]
    : [];
}

export function ImportPage(): ReactNode {
  const { api } = useSession();
  const [way, setWay] = useState<"files" | "paste">("files");
  const [text, setText] = useState("");
  const [publish, setPublish] = useState(false);
  const [update, setUpdate] = useState(false);
  const [results, setResults] = useState<Result[]>([]);
  const find = useMutation({
    async mutationFn(finding: Promise<FoundSkill[]>): Promise<FoundSkill[]> {
      setResults([]);
      const found = await finding;
      if (found.length === 0) throw new Error("There is no SKILL.md in what you chose.");
      return found;
    },
  });
  const skills = way === "paste" ? pasted(text) : (find.data ?? []);
  const run = useAction(async (): Promise<void> => {
    setResults([]);
    for (const skill of skills) {
      const result = await send(api, skill, { publish, update });
      setResults((earlier) => [...earlier, result]);
    }
  });
  const outcomes = Object.entries(Object.groupBy(results, ({ outcome }) => outcome));
  return (
    <div className="stack narrow">
      <PageHeader title="Import skills" back={{ to: "/skills", label: "Skills" }} />
      <div className="stack" inert={run.isPending}>
        <Segments
          label="Source"
          options={{ files: "Folder or zip", paste: "Paste" }}
          value={way}
          onChange={(chosen) => {
            setWay(chosen);
            setResults([]);
          }}
        />
        {way === "files" && <DropZone onFind={find.mutate} />}
        {way === "files" && <ErrorNotice error={find.error} />}
        {way === "paste" && (
          <Field label="The text of a SKILL.md">
            <textarea
              className="mono"
              rows={12}
              spellCheck={false}
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
          </Field>
        )}
        <div className="columns">
          <Checkbox label="Publish" hint="Otherwise each stays a draft." checked={publish} onChange={setPublish} />
          <Checkbox
            label="Update"
            hint="Adds a version to a skill of the same name."
            checked={update}
            onChange={setUpdate}
          />
        </div>
      </div>
      <div className="row">
        <Button
          variant="primary"
          disabled={skills.length === 0}
          busy={run.isPending || find.isPending}
          onClick={() => run.mutate()}
        >
          Import {skills.length > 0 && plural(skills.length, "skill")}
        </Button>
        <span className="muted" role="status">
          {run.isPending
            ? `${results.length} of ${skills.length}`
            : outcomes.map(([outcome, { length }]) => `${length} ${outcome}`).join(", ")}
        </span>
      </div>
      {(way === "files" ? skills : results).length > 0 && <Results skills={skills} results={results} />}
    </div>
  );
}

function Results({ skills, results }: { skills: FoundSkill[]; results: Result[] }): ReactNode {
  const weight = (result?: Result): number => (result?.outcome === "refused" ? 2 : result?.notes.length ? 1 : 0);
  const rows = skills
    .map((found, index) => ({ index, found, result: results[index] }))
    .sort((a, b) => weight(b.result) - weight(a.result));
  return (
    <>
      <Table
        label="Skills found"
        rows={rows.slice(0, MOST_ROWS)}
        rowKey={({ index }) => index}
        columns={[
          {
            header: "Skill",
            grow: true,
            cell: ({ found, result }) => (
              <>
                {result?.skill && <Link to={`/skills/${result.skill.id}`}>{result.skill.slug}</Link>}
                <code className="block muted small">
                  <Visible text={found.manifest.path} />
                </code>
                {result?.notes.map((note) => (
                  <p key={note} className={result.outcome === "refused" ? "small fault" : "small"}>
                    <Visible text={note} />
                  </p>
                ))}
              </>
            ),
          },
          { header: "Files", end: true, optional: true, cell: ({ found }) => found.files.length + 1 },
          {
            header: "Outcome",
            cell: ({ result }) => (result ? <StatusBadge status={result.outcome} /> : <Badge>Ready</Badge>),
          },
        ]}
      />
      {rows.length > MOST_ROWS && <p className="muted">And {plural(rows.length - MOST_ROWS, "more skill")}.</p>}
    </>
  );
}
