import type { JsonObject } from "../../../contract/common.js";
import type * as api from "../../../contract/review.js";
import { fileChanges } from "../../../contract/skill-files.js";
import type { SkillFile } from "../../../contract/skills.js";
import { SYSTEM, type Workspace } from "../../../store/workspace.js";
import { resolveNeeds } from "../../agents/capabilities.js";
import { defineCapability } from "../../agents/io/capability-views.js";
import { type Reader, siteOf } from "../../identity/io/site.js";
import { inspectVersion } from "../../inspection/io/inspections.js";
import { requireOwners } from "../../owners/rule.js";
import { votingView } from "../../policies/views.js";
import { markdownOf } from "../../skills/io/versions.js";
import { approveProposal, ballotOf, rejectProposal } from "../decisions.js";
import { capabilityChanges, countChanges } from "../differences.js";
import { isStale } from "../staleness.js";
import type { Proposal } from "../state.js";
import { type Side, sidesOf, submissionOf, underReview } from "./sides.js";

export function proposalUrl(workspace: Workspace, origin: string, id: string): string {
  return `${siteOf(workspace.platform, origin)}/proposals/${id}`;
}

export async function proposalView(reader: Reader, proposal: Proposal): Promise<api.Proposal> {
  return withContent(reader.workspace, await read(reader, proposal));
}

export async function proposalSummary(reader: Reader, proposal: Proposal): Promise<api.ProposalSummary> {
  return (await read(reader, proposal)).summary;
}

export async function proposalDetail(reader: Reader, proposal: Proposal): Promise<api.ProposalDetail> {
  const { workspace } = reader;
  const { catalog } = workspace;
  const reading = await read(reader, proposal);
  const { proposed, base, replaced } = reading;
  const view = await withContent(workspace, reading);
  const { capabilities, unavailable } = resolveNeeds(catalog, proposed.needs);
  const contentOf = async ({
    files,
    task,
    bodyDigest,
  }: Side): Promise<{ files: SkillFile[]; definition?: JsonObject }> => ({
    files,
    definition: task ? await workspace.json<JsonObject>(bodyDigest) : undefined,
  });
  return {
    ...view,
    base: base ? { ...sideView(base), ...(await contentOf(base)) } : null,
    proposed: { ...view.proposed, ...(await contentOf(proposed)) },
    capabilities: await Promise.all(capabilities.map((capability) => defineCapability(workspace, capability))),
    capabilityChanges: capabilityChanges(catalog, base?.needs, proposed.needs),
    unavailable,
    affectedAgents: view.affectedAgentIds.map((id) => ({ id, name: catalog.agents.byId.get(id)?.name ?? id })),
    baseMarkdown: replaced ? await markdownOf(workspace, { detailDigest: replaced }) : null,
  };
}

interface Reading {
  summary: api.ProposalSummary;
  found: Pick<api.Proposal, "inspection" | "changes">;
  proposed: Side;
  base: Side | undefined;
  /** The `detailDigest` of the version whose SKILL.md it would replace. */
  replaced: string | null | undefined;
}

async function read({ workspace, author: { actor }, origin: address }: Reader, stored: Proposal): Promise<Reading> {
  const { catalog } = workspace;
  // A copy, because the catalog changes its rows in place while this waits.
  const proposal = { ...stored };
  const { id, origin, agentId, slug, skillId, version, status } = proposal;
  const review = await underReview(workspace, proposal);
  const { proposed, base } = await sidesOf(workspace, proposal, review.candidate);
  const [submitted, history, found] = await Promise.all([
    origin === "agent" ? submissionOf(workspace, proposal) : undefined,
    historyOf(workspace, proposal),
    inspectVersion(workspace, { skillId, version: proposed, against: base ?? null }),
  ]);
  const capabilities = capabilityChanges(catalog, base?.needs, proposed.needs);
  const bindings = catalog.skills.byId.get(skillId ?? "")?.bindings.values() ?? [];
  const summary: api.ProposalSummary = {
    ...{ id, origin, agentId, slug, skillId, version, status, history },
    agentName: catalog.agents.byId.get(agentId)?.name ?? null,
    runId: submitted?.runId ?? "",
    baseVersion: submitted ? submitted.baseVersion : (base?.version ?? null),
    base: base ? sideView(base) : null,
    proposed: { ...sideView(proposed), version },
    changeCounts: countChanges(found.changes, capabilities, fileChanges(base?.files ?? [], proposed.files)),
    stale: isStale(catalog, proposal),
    // A pinned binding keeps its version.
    affectedAgentIds: [...bindings].filter(({ pinned }) => pinned === null).map((binding) => binding.agentId),
    createdAt: history[0]?.at as string,
    reviewUrl: proposalUrl(workspace, address, id),
    ...votingView(catalog, { ...ballotOf(catalog, review), status }, actor, (decision) => {
      const decide = decision === "approved" ? approveProposal : rejectProposal;
      requireOwners(catalog, actor, decide(catalog, review, actor, null));
    }),
  };
  return { summary, found, proposed, base, replaced: submitted ? submitted.baseDetailDigest : base?.detailDigest };
}

async function withContent(workspace: Workspace, { summary, found, proposed }: Reading): Promise<api.Proposal> {
  return { ...summary, ...found, markdown: await markdownOf(workspace, proposed) };
}

function sideView({ version, digest, trustLevel, source }: Side): api.Proposal["proposed"] {
  return { version, digest, trustLevel, source };
}

/** It is read from the commits that submitted and ended the proposal. */
async function historyOf(workspace: Workspace, proposal: Proposal): Promise<api.Proposal["history"]> {
  const { agentId, status, submittedIn, decidedIn } = proposal;
  const { actor, at } = await workspace.catalogCommit(submittedIn);
  const proposed = { action: "proposed", actor: agentId ? { ...actor, agentId } : actor, at } as const;
  if (status === "pending" || decidedIn === null) return [proposed];
  if (status === "auto_published") return [proposed, { action: status, actor: SYSTEM, at }];
  const ending = await workspace.catalogCommit(decidedIn);
  // A decision or a withdrawal comes first in its commit. Nothing else that ends a proposal has a reason.
  const { reason } = (ending.events[0]?.data ?? {}) as { reason?: string | null };
  return [proposed, { action: status, actor: ending.actor, at: ending.at, reason: reason ?? undefined }];
}
