import pLimit from "p-limit";
import { createShare, deleteShare } from "../../../shared/catalog/shares.js";
import { type Agent, required, type Share } from "../../../shared/catalog/state.js";
import { byName } from "../../../shared/catalog/table.js";
import { pageOf } from "../../../shared/contract/common.js";
import * as api from "../../../shared/contract/shares.js";
import { digestOf } from "../../../shared/digest.js";
import { conformingDescription } from "../../../shared/discovery/conforming.js";
import { type Readable, readableSkill, readableSkills } from "../../../shared/discovery/readable.js";
import { isBundle, READS_AT_ONCE, servedDigest } from "../../../shared/discovery/served.js";
import type { Platform } from "../../../shared/platform/ports.js";
import { notFound, Problem, quote } from "../../../shared/problem.js";
import { newId, newToken, workspaceOfToken } from "../../../shared/store/ids.js";
import { Workspace } from "../../../shared/store/workspace.js";
import { blobReply } from "../files.js";
import { tablePage } from "../paging.js";
import { idOf, madeId } from "../references.js";
import { type KeylessRoute, keylessRoute, type Route, route } from "../route.js";

const TOKEN_PREFIX = "sgs";
const WELL_KNOWN = ".well-known/agent-skills";

function shareView({ id, agentId, createdAt }: Share): api.Share {
  return { id, agentId, createdAt };
}

function linkOf({ config }: Platform, origin: string, token: string): string {
  return `${config.publicUrl ?? origin}/v1/shared/${token}`;
}

export const shareRoutes: Route[] = [
  route({
    method: "POST",
    path: "/v1/shares",
    name: "createShare",
    summary: "Make a read-only link to an agent's skills",
    scopes: ["ADMIN"],
    body: api.CreateShare,
    statuses: [201],
    answer: api.NewShare,
    async handle({ workspace, author, origin, body }) {
      const { secret, hash } = newToken(TOKEN_PREFIX, workspace.id);
      const shareId = newId("share");
      const outcome = await workspace.changeCatalog(author, (catalog) =>
        createShare(shareId, required(catalog.agents, "agent", body.agentId), hash),
      );
      const made = required(workspace.catalog.shares, "share", madeId(outcome, "shareId"));
      const url = linkOf(workspace.platform, origin, secret);
      return { body: shareView(made), shownOnce: outcome.repeated ? undefined : { url } };
    },
  }),
  route({
    method: "GET",
    path: "/v1/shares",
    name: "listShares",
    summary: "List the share links, without their urls",
    scopes: ["ADMIN"],
    query: api.ShareQuery,
    statuses: [200],
    answer: pageOf(api.Share),
    async handle({ workspace: { catalog }, query }) {
      const wanted = idOf(catalog.agents, query.agentId);
      const keep = ({ agentId }: Share): boolean => (wanted ?? agentId) === agentId;
      return { body: await tablePage(catalog.shares, query, shareView, keep) };
    },
  }),
  route({
    method: "DELETE",
    path: "/v1/shares/{shareId}",
    name: "deleteShare",
    summary: "Revoke a share link",
    scopes: ["ADMIN"],
    statuses: [204],
    async handle({ workspace, author, params }) {
      await workspace.changeCatalog(author, ({ shares }) => {
        const share = shares.byId.get(params.shareId);
        if (!share) throw notFound("share", params.shareId);
        return deleteShare(share);
      });
      return {};
    },
  }),
];

async function openShare(platform: Platform, token: string): Promise<{ workspace: Workspace; agent: Agent }> {
  const workspaceId = workspaceOfToken(TOKEN_PREFIX, token);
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
        readableSkills(workspace.catalog, agent, workspace.now()),
        async (skill): Promise<api.DiscoveryEntry> => ({
          name: skill.name,
          type: isBundle(skill) ? "archive" : "skill-md",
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
      const skill = readableSkill(workspace.catalog, agent, name, workspace.now());
      if (!skill || file !== fileOf(skill)) {
        throw new Problem(404, "not_found", `This link serves no ${quote(`${name}/${file}`)}. Read its index again.`);
      }
      const reply = await blobReply(workspace, await servedDigest(workspace, skill));
      const type = isBundle(skill) ? "application/zip" : "text/markdown; charset=utf-8";
      return reply.bytes ? { ...reply, headers: { ...reply.headers, "content-type": type } } : reply;
    },
  }),
];
