import type { ReactNode } from "react";
import type { ApprovalDetail } from "../../../shared/contract/review.js";
import { fileChanges, isManifestPath } from "../../../shared/contract/skill-files.js";
import { SectionLink } from "../../app/links.js";
import { useSession } from "../../app/session.js";
import { byteSize, plural } from "../../text/format.js";
import { Badge } from "../../ui/badge.js";
import { Notice } from "../../ui/notice.js";
import { Section } from "../../ui/page.js";
import { Visible } from "../../ui/visible.js";
import type { Baseline } from "./baseline.js";

export function Files({ approval, baseline }: { approval: ApprovalDetail; baseline?: Baseline | null }): ReactNode {
  const { can } = useSession();
  const files = approval.files.filter((file) => !isManifestPath(file.path));
  const changes = baseline?.content ? fileChanges(baseline.content.files, approval.files) : [];
  const removed = changes.filter(({ after }) => !after).map(({ path }) => path);
  if (files.length + removed.length === 0) return null;
  const address = (path: string): string =>
    `/skills/${approval.skillId}/files?${new URLSearchParams({ version: String(approval.skillVersion), path })}`;
  return (
    <Section
      level={3}
      title={plural(files.length, "bundled file")}
      description={`The agent can read them once the skill loads.${can("SKILLS:READ") ? "" : " Opening one needs the scope SKILLS:READ."}`}
    >
      <ul className="plain stack tight">
        {files.map(({ path, size, executable }) => (
          <li key={path} className="row">
            <code className="address">
              <SectionLink section="skills" to={address(path)}>
                <Visible text={path} />
              </SectionLink>
            </code>
            <span className="muted small">{byteSize(size)}</span>
            {executable && <Badge>Executable</Badge>}
            {changes
              .find((one) => one.path === path)
              ?.changes.map((change) => (
                <Badge key={change} tone="warning">
                  {change}
                </Badge>
              ))}
          </li>
        ))}
      </ul>
      {removed.length > 0 && (
        <Notice title="Removed since the last approved version">
          <Visible text={removed.join(", ")} />
        </Notice>
      )}
    </Section>
  );
}
