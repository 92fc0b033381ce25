import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { Actor, JsonObject } from "../../../shared/contract/common.js";
import type { Approval } from "../../../shared/contract/review.js";
import type { SkillFile } from "../../../shared/contract/skills.js";
import { all } from "../../app/queries.js";
import { type Session, useSession } from "../../app/session.js";
import { approvers } from "../../app/voters.js";

/** What was last approved for this agent and skill. */
export interface Baseline {
  version: number;
  digest: string;
  at: string;
  /** Its voters, or else the one who approved it. */
  by: Actor[];
  capabilities: { name: string; digest: string; definition?: JsonObject }[];
  /** Absent where it was a standing approval, and this key may not read skills. */
  content?: { markdown: string | null; files: SkillFile[] };
}

export function useBaseline(approval: Approval): UseQueryResult<Baseline | null> {
  const session = useSession();
  return useQuery({ queryKey: ["baseline", approval.id], queryFn: () => readBaseline(session, approval) });
}

async function readBaseline({ api, can }: Session, approval: Approval): Promise<Baseline | null> {
  const { id, kind, agentId, skillId, decidedAt } = approval;
  if (kind !== "load" || skillId === null) return null;
  const isEarlier = (at: string | null): boolean => at !== null && (decidedAt === null || at < decidedAt);
  let last: Approval | undefined;
  for await (const other of api.approvals.list({ agentId, skillId, status: "approved", limit: 20, brief: true })) {
    if (other.id === id || other.kind !== "load" || !isEarlier(other.decidedAt)) continue;
    last = other;
    break;
  }
  const standing = (await all(api.standingApprovals.list({ agentId, skillId }))).findLast(
    (one) => one.approvalId === null && isEarlier(one.createdAt) && one.createdAt > (last?.decidedAt ?? ""),
  );
  if (standing) {
    const { version, digest, createdAt: at, createdBy, voters } = standing;
    const capabilities = [...standing.capabilities, ...standing.lapsed];
    const content = can("SKILLS:READ") ? await api.skills.version(skillId, version) : undefined;
    return { version, digest, at, by: approvers(voters, createdBy), capabilities, content };
  }
  if (!last) return null;
  const {
    skillVersion,
    digest,
    decidedAt: at,
    decidedBy,
    votes,
    capabilities,
    ...content
  } = await api.approvals.get(last.id);
  return {
    version: skillVersion as number,
    digest,
    at: at as string,
    by: approvers(votes, decidedBy),
    capabilities,
    content,
  };
}
