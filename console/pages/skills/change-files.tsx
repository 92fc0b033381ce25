import { FilePlus, FileUp, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { BundleFile } from "../../../sdk/bundle.js";
import { readWorkingSkill } from "../../../sdk/working-version.js";
import { isManifestPath } from "../../../shared/contract/skill-files.js";
import type { SkillDetail } from "../../../shared/contract/skills.js";
import { checkFiles } from "../../../shared/manifest/file-checks.js";
import { useSession } from "../../app/session.js";
import { useEdit } from "../../forms/edit.js";
import { byteSize } from "../../text/format.js";
import { Button, IconButton } from "../../ui/button.js";
import { Section } from "../../ui/page.js";
import { SaveProblem } from "../../ui/save-problem.js";
import { Empty } from "../../ui/states.js";
import { Table } from "../../ui/table.js";
import { FilePicker } from "./file-picker.js";

interface Staged {
  path: string;
  size: number;
  executable: boolean;
  /** A stored file's digest, or a new file. */
  content: string | File;
}

/**
 * Each file is a field, so that two people's changes to different files are merged. Its name is "/" and the path that the
 * file first had. A removed file is undefined.
 */
type Draft = Record<string, Staged | undefined>;

function draftOf(skill?: SkillDetail): Draft {
  const files = skill?.files.filter((file) => !isManifestPath(file.path)) ?? [];
  return Object.fromEntries(
    files.map(({ path, size, executable, digest }) => [`/${path}`, { path, size, executable, content: digest }]),
  );
}

function rowsOf(draft: Draft): (Staged & { field: string })[] {
  return Object.entries(draft).flatMap(([field, file]) => (file ? [{ ...file, field }] : []));
}

function describe(field: string, { [field]: file }: Draft): { label: string; text: string } {
  const content = typeof file?.content === "string" ? file.content.slice(0, 19) : "newly chosen";
  const text = file && `${file.path}, ${byteSize(file.size)}, ${content}${file.executable ? ", executable" : ""}`;
  return { label: field.slice(1), text: text ?? "Removed" };
}

async function bundled({ path, executable, content }: Staged): Promise<BundleFile> {
  if (typeof content === "string") return { path, executable, digest: content };
  return { path, executable, content: new Uint8Array(await content.arrayBuffer()) };
}

/** Gathers changes to the files beside SKILL.md, and saves them as one version. */
export function ChangeFiles({ skill, onClose }: { skill: SkillDetail; onClose(): void }): ReactNode {
  const { api } = useSession();
  const form = useEdit({
    stored: skill,
    draftOf,
    describe,
    read: ({ id }) => readWorkingSkill(api, id),
    async update({ stored: { id, markdown }, draft }, options): Promise<SkillDetail> {
      checkFiles(rowsOf(draft));
      return api.skills.update(id, { markdown, files: await Promise.all(rowsOf(draft).map(bundled)) }, options);
    },
    done: ({ version }) => `Version ${version} is saved as a draft`,
    onDone: onClose,
  });
  const files = rowsOf(form.draft);
  const change = ({ field, ...file }: (typeof files)[number], fields: Partial<Staged>): void =>
    form.set({ [field]: { ...file, ...fields } });
  const add = (picked: File[]): void => {
    for (const content of picked) {
      const { name: path, size } = content;
      // The field of this name may belong to a file that has been given another path.
      const field = form.draft[`/${path}`] ? `/${path} (${files.length})` : `/${path}`;
      const file = files.find((one) => one.path === path) ?? { path, size, executable: false, content, field };
      change(file, { size, content });
    }
  };
  return (
    <div className="narrow">
      <Section
        title="Change files"
        description="A path may name folders, as scripts/check.sh does."
        actions={<FilePicker icon={FilePlus} label="Add files" onPick={add} />}
      >
        <Table
          label="Files"
          rows={files}
          rowKey={({ field }) => field}
          empty={<Empty title="No files beside SKILL.md" />}
          columns={[
            {
              header: "Path",
              grow: true,
              cell: (file) => (
                <input
                  className="mono path"
                  aria-label="Path"
                  value={file.path}
                  onChange={(event) => change(file, { path: event.target.value })}
                />
              ),
            },
            { header: "Size", end: true, optional: true, cell: ({ size }) => byteSize(size) },
            {
              header: "Executable",
              cell: (file) => (
                <input
                  type="checkbox"
                  aria-label={`${file.path} is executable`}
                  checked={file.executable}
                  onChange={(event) => change(file, { executable: event.target.checked })}
                />
              ),
            },
            {
              header: "",
              cell: (file) => (
                <div className="row-buttons">
                  <FilePicker
                    single
                    iconOnly
                    icon={FileUp}
                    label={`Replace ${file.path}`}
                    onPick={([content]) => content && change(file, { size: content.size, content })}
                  />
                  <IconButton
                    small
                    icon={Trash2}
                    label={`Remove ${file.path}`}
                    onClick={() => form.set({ [file.field]: undefined })}
                  />
                </div>
              ),
            },
          ]}
        />
        <SaveProblem of={form} />
        <div className="row end">
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" disabled={!form.canSave} busy={form.isPending} onClick={() => form.submit()}>
            Save as version {skill.version + 1}
          </Button>
        </div>
      </Section>
    </div>
  );
}
