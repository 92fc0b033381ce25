import { Download, FileUp, Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "react-router";
import { filesBesideManifest } from "../../../sdk/import-plan.js";
import type { WorkingSkill } from "../../../sdk/working-version.js";
import { isManifestPath } from "../../../shared/contract/skill-files.js";
import type { SkillDetail, SkillFile } from "../../../shared/contract/skills.js";
import { useMayChange } from "../../app/owners.js";
import { useAction } from "../../app/queries.js";
import { useSession } from "../../app/session.js";
import { byteSize } from "../../text/format.js";
import { Badge } from "../../ui/badge.js";
import { Button } from "../../ui/button.js";
import { CodeBlock } from "../../ui/code.js";
import { download } from "../../ui/download.js";
import { Notice } from "../../ui/notice.js";
import { Loaded } from "../../ui/states.js";
import { Visible } from "../../ui/visible.js";
import { ChangeFiles } from "./change-files.js";
import { FilePicker } from "./file-picker.js";
import { useFileText } from "./file-text.js";
import { useVersion } from "./version-query.js";

export function Files({ skill }: { skill: WorkingSkill }): ReactNode {
  const writes = useMayChange("SKILLS:WRITE", skill.owners);
  const [params] = useSearchParams();
  const [changing, setChanging] = useState(false);
  const version = Number(params.get("version") ?? skill.workingVersion);
  const isWorking = version === skill.workingVersion;
  const query = useVersion(skill.id, version);
  if (changing) return <ChangeFiles skill={skill} onClose={() => setChanging(false)} />;
  return (
    <Loaded query={query}>
      {({ files }) => {
        const open =
          files.find(({ path }) => path === params.get("path")) ?? files.find(({ path }) => isManifestPath(path));
        if (!open) return null;
        return (
          <div className="browser">
            <div className="stack">
              {!isWorking && <Notice>These are the files of version {version}.</Notice>}
              <nav aria-label="Files" className="card choices-list">
                {files.map(({ path, size }) => (
                  <Link
                    key={path}
                    to={`?${new URLSearchParams({ ...Object.fromEntries(params), path })}`}
                    replace
                    aria-current={path === open.path}
                  >
                    <code className="grow">
                      <Visible text={path} />
                    </code>
                    <span className="muted small">{byteSize(size)}</span>
                  </Link>
                ))}
              </nav>
              {writes && isWorking && (
                <Button icon={Pencil} onClick={() => setChanging(true)}>
                  Change files
                </Button>
              )}
            </div>
            <FileView skillId={skill.id} version={version} file={open}>
              {writes && isWorking && !isManifestPath(open.path) && <Replace skill={skill} path={open.path} />}
            </FileView>
          </div>
        );
      }}
    </Loaded>
  );
}

/** Saves a draft in which one file has new content. It keeps its path and its executable bit. */
function Replace({ skill, path }: { skill: WorkingSkill; path: string }): ReactNode {
  const { api } = useSession();
  const replace = useAction(
    async (picked: File): Promise<SkillDetail> => {
      const content = new Uint8Array(await picked.arrayBuffer());
      const files = filesBesideManifest(skill.files).map((file) =>
        file.path === path ? { path, executable: file.executable, content } : file,
      );
      return api.skills.update(skill.id, { markdown: skill.markdown, files }, { ifMatch: `"${skill.version}"` });
    },
    { done: ({ version }) => `Version ${version} is saved as a draft` },
  );
  return (
    <FilePicker
      single
      icon={FileUp}
      label="Replace"
      busy={replace.isPending}
      onPick={([file]) => file && replace.mutate(file)}
    />
  );
}

interface FileViewProps {
  skillId: string;
  version: number;
  file: SkillFile;
  /** More buttons. */
  children: ReactNode;
}

function FileView({ skillId, version, file, children }: FileViewProps): ReactNode {
  const { api } = useSession();
  const { path, size, executable } = file;
  const text = useFileText({ skillId, version, path }, size);
  const save = useAction(async () => download(path, await api.skills.file(skillId, version, path)));
  return (
    <div className="stack tight">
      <div className="row">
        <h2 className="mono grow">
          <Visible text={path} />
        </h2>
        {executable && <Badge>Executable</Badge>}
        {children}
        <Button small icon={Download} busy={save.isPending} onClick={() => save.mutate()}>
          Download
        </Button>
      </div>
      <Loaded query={text}>
        {(content) =>
          content ? (
            <CodeBlock text={content} />
          ) : (
            <Notice>{content === null ? "This file is binary, or too large to show." : "This file is empty."}</Notice>
          )
        }
      </Loaded>
    </div>
  );
}
