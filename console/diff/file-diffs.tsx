import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { textOf } from "../../shared/contract/file-text.js";
import { type FileChange, fileChanges, isManifestPath } from "../../shared/contract/skill-files.js";
import type { SkillFile } from "../../shared/contract/skills.js";
import { LIMITS } from "../../shared/kernel/limits.js";
import { useAction } from "../app/queries.js";
import { type Found, notesOn, SEVERITY_TONES, type ShownFinding } from "../inspection/findings.js";
import { byteSize, plural } from "../text/format.js";
import { Badge, type Tone } from "../ui/badge.js";
import { Button } from "../ui/button.js";
import { download } from "../ui/download.js";
import { Loaded } from "../ui/states.js";
import { Visible } from "../ui/visible.js";
import { DiffLines } from "./diff.js";

/** One of the two versions that are compared. */
export interface FileSource {
  /** Names the version in the cache. */
  key: string;
  files: SkillFile[];
  read(path: string, signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>>;
}

interface Sides {
  before?: FileSource;
  after: FileSource;
}

/** The first files open by themselves, up to these limits. The others are read when they are opened. */
const OPEN_AT_ONCE = { files: 20, bytes: 300_000 };

const TONES: Record<string, Tone> = { added: "success", removed: "danger" };

/** The query key of every file's text. */
export const FILE_TEXTS = ["compared file"];

/** A diff of every file that differs, and of any other that has a finding. */
export function FileDiffs({ before, after, found }: Sides & { found: Found }): ReactNode {
  const findings = Map.groupBy(found.findings, ({ path }) => path);
  const scripts = new Set(found.inspection.scripts);
  const hasNews = ({ path }: FileChange): boolean => findings.get(path)?.some(({ isNew }) => isNew) ?? false;
  const rank = (file: FileChange): number =>
    [
      hasNews(file),
      file.changes.length > 0 && isManifestPath(file.path),
      file.changes.length > 0 && scripts.has(file.path),
      true,
    ].indexOf(true);
  const every = fileChanges(before?.files ?? [], after.files);
  const files = every
    .filter(({ path, changes }) => changes.length > 0 || findings.has(path))
    .sort((a, b) => rank(a) - rank(b));
  const room = { ...OPEN_AT_ONCE };
  const opens = (file: FileChange): boolean => {
    const size = file.after?.size ?? 0;
    if (room.files === 0 || size > room.bytes || !file.after || (file.changes.length === 0 && !hasNews(file)))
      return false;
    room.files -= 1;
    room.bytes -= size;
    return true;
  };
  const same = every.length - files.length;
  return (
    <>
      {files.map((file) => (
        <ChangedFile
          key={file.path}
          {...{ file, before, after }}
          findings={findings.get(file.path) ?? []}
          isScript={scripts.has(file.path)}
          startsOpen={opens(file)}
          sought={found.sought?.path === file.path ? found.sought : undefined}
        />
      ))}
      {same > 0 && <p className="muted small">{plural(same, "file is", "files are")} unchanged.</p>}
    </>
  );
}

interface FileProps extends Sides {
  file: FileChange;
  findings: ShownFinding[];
  sought?: ShownFinding;
}

function ChangedFile({
  isScript,
  startsOpen,
  ...props
}: FileProps & { isScript: boolean; startsOpen: boolean }): ReactNode {
  const { file, findings, sought } = props;
  const [worst] = findings;
  const [isOpen, setOpen] = useState(startsOpen);
  useEffect((): void => sought && setOpen(true), [sought]);
  return (
    <details className="diff" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>
          <Visible text={file.path} />
        </code>
        {file.changes.map((change) => (
          <Badge key={change} tone={TONES[change] ?? "warning"}>
            {change}
          </Badge>
        ))}
        {file.changes.length === 0 && <Badge>unchanged</Badge>}
        {isScript && <Badge>{file.after?.executable ? "executable script" : "script"}</Badge>}
        {worst && <Badge tone={SEVERITY_TONES[worst.severity]}>{plural(findings.length, "finding")}</Badge>}
        <span className="muted">{byteSize((file.after ?? file.before)?.size ?? 0)}</span>
      </summary>
      {isOpen && <FileLines {...props} />}
    </details>
  );
}

function FileLines({ file, before, after, findings, sought }: FileProps): ReactNode {
  const { path } = file;
  const texts = useQuery({
    queryKey: [...FILE_TEXTS, before?.key, after.key, path, file.before?.digest, file.after?.digest],
    staleTime: "static",
    queryFn: ({ signal }) => Promise.all([textIn(before, file.before, signal), textIn(after, file.after, signal)]),
  });
  const save = useAction(async () => download(path, await after.read(path)));
  const notes = notesOn(findings, sought);
  return (
    <Loaded query={texts}>
      {([old, text]) =>
        text === null ? (
          <>
            <div className="gap row">
              <span className="grow">It is binary, or too large to show.</span>
              <Button small icon={Download} busy={save.isPending} onClick={() => save.mutate()}>
                Download
              </Button>
            </div>
            {notes.map(({ note }) => note)}
          </>
        ) : (
          <>
            {old === null && <p className="gap">The earlier file is binary, or too large to show.</p>}
            <DiffLines before={old ?? ""} after={text} notes={notes} />
          </>
        )
      }
    </Loaded>
  );
}

/** The text as the inspection reads it, so that findings fall on the right lines. Null if it cannot be shown. */
async function textIn(
  source: FileSource | undefined,
  file: SkillFile | undefined,
  signal: AbortSignal,
): Promise<string | null> {
  if (!source || !file || file.size === 0) return "";
  if (file.size > LIMITS.fileReadBytes) return null;
  return textOf({ ...file, content: await source.read(file.path, signal) }) || null;
}
