import type { EventType, LedgerEvent } from "../../shared/contract/events.js";
import { advanceRun } from "../../shared/operations/advance.js";
import { settleRun } from "../../shared/operations/settling.js";
import type { Platform } from "../../shared/platform/ports.js";
import { type ApprovalRow, approvalList } from "../../shared/projections/approvals.js";
import { listPartition } from "../../shared/projections/projection.js";
import { scan } from "../../shared/store/scan.js";
import { Workspace } from "../../shared/store/workspace.js";
import { resume } from "./steps.js";

/** Catalog changes that can settle or cancel an approval that is pending. */
const CATALOG_TRIGGERS: EventType[] = [
  "standing_approval_created",
  "standing_approval_deleted",
  "skill_unbound",
  "skill_disabled",
  "agent_updated",
  "agent_deleted",
  "tool_updated",
  "tool_deleted",
];

/** The events that the approval handler subscribes to, on either host. */
export const APPROVAL_TRIGGERS: EventType[] = [
  "approval_requested",
  "approval_decided",
  "approval_expired",
  "approval_cancelled",
  ...CATALOG_TRIGGERS,
];

export async function react(platform: Platform, event: LedgerEvent): Promise<void> {
  const { workspaceId } = event;
  if (!("requestedAt" in event.data)) return settleAffected(platform, event);
  const { approvalId, expiresAt, runId } = event.data;
  const approval = { workspaceId, approvalId, expiresAt };
  if (event.type === "approval_requested") return platform.pause.start(approval);
  if (event.type === "approval_decided" && event.data.remember) {
    await advanceRun(await Workspace.open(platform, workspaceId, runId), runId);
  }
  await resume(platform, approval);
}

/** A run is settled whenever it is read; this is for those that nobody is reading. */
async function settleAffected(platform: Platform, { workspaceId, data }: LedgerEvent): Promise<void> {
  const { agentId, skillId } = data as { agentId?: string; skillId?: string };
  for await (const item of scan(platform.items, listPartition(workspaceId, approvalList("pending")))) {
    const row = JSON.parse(item.value) as ApprovalRow;
    // An execution approval names no skill, and may depend on any of its agent's.
    const sameSkill = row.skillId === null || row.skillId === skillId;
    if (sameSkill && (agentId ?? row.agentId) === row.agentId) {
      await settleRun(await Workspace.open(platform, workspaceId, row.runId), row.runId);
    }
  }
}
