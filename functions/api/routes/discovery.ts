import pLimit from "p-limit";
import * as api from "../../../shared/contract/shares.js";
import type { Agent } from "../../../shared/features/agents/state.js";
import { siteOf } from "../../../shared/features/identity/io/site.js";
import { conformingDescription } from "../../../shared/features/sharing/conforming.js";
import { readableSkill, readableSkills } from "../../../shared/features/sharing/io/readable.js";
import { isBundle, READS_AT_ONCE, servedDigest, servedType } from "../../../shared/features/sharing/io/served.js";
import type { Readable } from "../../../shared/features/sharing/readable.js";
import { digestOf } from "../../../shared/kernel/digest.js";
import { Problem, quote } from "../../../shared/kernel/problem.js";
import { byName, required } from "../../../shared/kernel/table.js";
import type { Platform } from "../../../shared/platform/ports.js";
import { workspaceOfToken } from "../../../shared/store/ids.js";
import { Workspace } from "../../../shared/store/workspace.js";
import { servedReply } from "../files.js";
import { type KeylessRoute, keylessRoute } from "../route.js";

export const SHARE_PREFIX = "sgs";
const WELL_KNOWN = ".well-known/agent-skills";

export function linkOf(platform: Platform, origin: string, token: string): string {
  return `${siteOf(platform, origin)}/v1/shared/${token}`;
}

async function openShare(platform: Platform, token: string): Promise<{ workspace: Workspace; agent: Agent }> {
  const workspaceId = workspaceOfToken(SHARE_PREFIX, token);
  const workspace = workspaceId === undefined ? undefined : await Workspace.open(platform, workspaceId);
  const share = workspace && byName(workspace.catalog.shares, digestOf(token));
  if (!share) throw new Problem(404, "not_found", "This share link is unknown or was revoked. Ask for a new one.");
  return { workspace, agent: required(workspace.catalog.agents, "agent", share.agentId) };
}

function fileOf(skill: Readable): string {
  return isBundle(skill) ? `${skill.name}.zip` : "SKILL.md";
}

/** What a share link serves. Its token is the only credential, because installers send none. */
export const discoveryRoutes: KeylessRoute[] = [
  keylessRoute({
    path: `/v1/shared/{token}/${WELL_KNOWN}/index.json`,
    name: "getDiscoveryIndex",
    summary: "The discovery index of a share link",
    answer: api.DiscoveryIndex,
    async handle({ platform, params, origin }) {
      const { workspace, agent } = await openShare(platform, params.token);
      const skills = await pLimit(READS_AT_ONCE).map(
        await readableSkills(workspace, agent),
        async (skill): Promise<api.DiscoveryEntry> => ({
          name: skill.name,
          type: servedType(skill),
          description: conformingDescription(skill.version.description),
          url: `${linkOf(platform, origin, params.token)}/${WELL_KNOWN}/${skill.name}/${fileOf(skill)}`,
          digest: await servedDigest(workspace, skill),
        }),
      );
      return { body: { $schema: api.DISCOVERY_SCHEMA, skills } satisfies api.DiscoveryIndex };
    },
  }),
  keylessRoute({
    path: `/v1/shared/{token}/${WELL_KNOWN}/{name}/{file}`,
    name: "getSharedSkill",
    summary: "A SKILL.md or an archive that the discovery index names",
    answer: "bytes",
    async handle({ platform, params: { token, name, file } }) {
      const { workspace, agent } = await openShare(platform, token);
      const skill = await readableSkill(workspace, agent, name);
      if (!skill || file !== fileOf(skill)) {
        throw new Problem(404, "not_found", `This link serves no ${quote(`${name}/${file}`)}. Read its index again.`);
      }
      return servedReply(workspace, skill);
    },
  }),
];
