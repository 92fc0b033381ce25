import type { Catalog } from "../../../catalog/state.js";
import type { Actor } from "../../../contract/common.js";
import type * as api from "../../../contract/review.js";
import type { Workspace } from "../../../store/workspace.js";
import { identityOf } from "../../agents/capabilities.js";
import { defineCapability } from "../../agents/io/capability-views.js";
import { isShell } from "../../agents/shells.js";
import { type Reader, siteOf } from "../../identity/io/site.js";
import { type VotingView, votingView } from "../../policies/views.js";
import { type Detail, markdownOf } from "../../skills/io/versions.js";
import { refuseReviewer } from "../approvals.js";
import type { Approval, Run } from "../state.js";

export async function approvalView(
  { workspace, origin, author }: Reader,
  run: Run,
  approval: Approval,
): Promise<api.Approval> {
  const { approvalId: id, kind, runId, agentId, skill, unavailable, status, requestedAt, expiresAt } = approval;
  const [capabilities, start, call] = await Promise.all([
    Promise.all(approval.capabilities.map((capability) => defineCapability(workspace, capability))),
    workspace.payload(run, run.startPayload),
    kind === "execution" ? workspace.payload(run, run.calls.get(approval.callId)?.argumentsAt) : undefined,
  ]);
  return {
    id,
    kind,
    runId,
    agentId,
    agentName: workspace.catalog.agents.byId.get(agentId)?.name ?? null,
    skillId: approval.skillId,
    slug: skill?.slug ?? null,
    skillVersion: skill?.version ?? null,
    digest: skill?.digest ?? (capabilities[0]?.digest as string),
    capabilities,
    otherShells: await otherShellsOf(workspace, run, approval),
    unavailable,
    externalId: start?.externalId ?? null,
    subject: start?.subject ?? null,
    context: start?.context ?? null,
    arguments: kind === "execution" ? (call?.arguments ?? {}) : undefined,
    erased: run.erasedAt !== undefined || undefined,
    remembered: workspace.catalog.remembered.has(id) || undefined,
    standingApprovalId: approval.standingApprovalId,
    status,
    requestedAt,
    expiresAt,
    decidedBy: approval.decidedBy,
    decidedAt: approval.decidedAt,
    reason: approval.reason,
    reviewUrl: `${siteOf(workspace.platform, origin)}/approvals/${id}`,
    ...votingOn(workspace.catalog, approval, author.actor),
  };
}

/** Includes those that the run has lost, because what they wrote is still in the folder that all its shells share. */
async function otherShellsOf(workspace: Workspace, run: Run, approval: Approval): Promise<api.Approval["otherShells"]> {
  const own = approval.capabilities.find(isShell);
  if (!own) return undefined;
  const granted = run.grants.map(({ capability }) => capability);
  const awaited = [...run.pending].flatMap(({ capabilities }) => capabilities);
  const shells = new Map([...granted, ...awaited].filter(isShell).map((shell) => [identityOf(shell), shell]));
  shells.delete(identityOf(own));
  return Promise.all([...shells.values()].map((shell) => defineCapability(workspace, shell)));
}

export async function approvalDetail(reader: Reader, run: Run, approval: Approval): Promise<api.ApprovalDetail> {
  const skill = approval.kind === "load" ? approval.skill : null;
  const [view, markdown, detail] = await Promise.all([
    approvalView(reader, run, approval),
    skill && markdownOf(reader.workspace, skill),
    skill && reader.workspace.json<Detail>(skill.detailDigest),
  ]);
  return { ...view, markdown, files: detail?.files ?? [] };
}

export function votingOn(catalog: Catalog, approval: Approval, viewer: Actor): VotingView {
  return votingView(catalog, approval, viewer, (decision) => refuseReviewer(catalog, approval, viewer, decision));
}
