import { bindingWarnings } from "../../../shared/catalog/bindings.js";
import type { Binding, Catalog, Skill, Version } from "../../../shared/catalog/state.js";
import { known } from "../../../shared/catalog/table.js";
import type * as api from "../../../shared/contract/skills.js";
import { contentOf, type PastVersion } from "../../../shared/operations/versions.js";
import type { Workspace } from "../../../shared/store/workspace.js";
import { etag } from "../preconditions.js";
import type { Reply } from "../route.js";

export function skillView(skill: Skill): api.Skill {
  const { id, slug, kind, enabled, scopedToAgentId, createdAt, updatedAt, published } = skill;
  const { description, trustLevel, version, digest, source, warnings } = skill.newest;
  return {
    id,
    slug,
    kind,
    description,
    status: published ? "published" : "draft",
    enabled,
    trustLevel,
    version,
    publishedVersion: published?.version ?? null,
    digest,
    scopedToAgentId,
    source,
    warnings,
    createdAt,
    updatedAt,
  };
}

export async function skillReply(
  workspace: Workspace,
  skill: Skill,
): Promise<Reply<api.SkillDetail> & { body: api.SkillDetail }> {
  const view = skillView(skill);
  return { headers: etag(view.version), body: { ...view, ...(await contentOf(workspace, skill.newest)) } };
}

export function versionView(skill: Skill, past: PastVersion): api.SkillVersion {
  const { version, digest, description, trustLevel, source, warnings, createdAt, createdBy } = past;
  const published = skill.published?.version === version;
  return {
    skillId: skill.id,
    slug: skill.slug,
    version,
    digest,
    description,
    trustLevel,
    source,
    warnings,
    published,
    everPublished: skill.everPublished.has(version),
    createdAt,
    createdBy,
  };
}

export function bindingView(catalog: Catalog, { id, agentId, skillId, pinned, createdAt }: Binding): api.Binding {
  const skill = known(catalog.skills, skillId);
  const warnings = bindingWarnings(known(catalog.agents, agentId), pinned ?? (skill.published as Version));
  return { id, agentId, skillId, slug: skill.slug, version: pinned?.version ?? null, warnings, createdAt };
}
