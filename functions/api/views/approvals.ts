import type * as api from "../../../shared/contract/review.js";
import { defineCapability } from "../../../shared/operations/definitions.js";
import { type Detail, markdownOf } from "../../../shared/operations/versions.js";
import type { Approval, Run } from "../../../shared/runs/state.js";
import type { Caller, Reply } from "../route.js";

export async function approvalView({ workspace, origin }: Caller, run: Run, approval: Approval): Promise<api.Approval> {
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
    unavailable,
    externalId: start?.externalId ?? null,
    subject: start?.subject ?? null,
    context: start?.context ?? null,
    arguments: kind === "execution" ? (call?.arguments ?? {}) : undefined,
    status,
    requestedAt,
    expiresAt,
    decidedBy: approval.decidedBy,
    decidedAt: approval.decidedAt,
    reason: approval.reason,
    reviewUrl: `${workspace.platform.config.publicUrl ?? origin}/approvals/${id}`,
  };
}

export async function approvalReply(caller: Caller, run: Run, approval: Approval): Promise<Reply<api.ApprovalDetail>> {
  const skill = approval.kind === "load" ? approval.skill : null;
  const [view, markdown, detail] = await Promise.all([
    approvalView(caller, run, approval),
    skill && markdownOf(caller.workspace, skill),
    skill && caller.workspace.json<Detail>(skill.detailDigest),
  ]);
  return { runId: run.id, body: { ...view, markdown, files: detail?.files ?? [] } };
}
