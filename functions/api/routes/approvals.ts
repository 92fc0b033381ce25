import type * as z from "zod";
import type { Capability } from "../../../shared/catalog/events.js";
import { type Page, pageOf } from "../../../shared/contract/common.js";
import { VersionInspection } from "../../../shared/contract/inspection.js";
import * as api from "../../../shared/contract/review.js";
import { versionInspection } from "../../../shared/features/inspection/io/inspections.js";
import { decideApproval } from "../../../shared/features/runs/approvals.js";
import { remember } from "../../../shared/features/runs/io/advance.js";
import { type ApprovalRow, approvalList } from "../../../shared/features/runs/io/approval-list.js";
import { approvalDetail, approvalView, votingOn } from "../../../shared/features/runs/io/approval-views.js";
import { withMatches } from "../../../shared/features/runs/io/policies.js";
import { settleRun } from "../../../shared/features/runs/io/settling.js";
import { resumeSuspendedCalls, settleWithParents } from "../../../shared/features/runs/io/waking.js";
import { listedApproval } from "../../../shared/features/runs/listed-approval.js";
import { runIdOf } from "../../../shared/features/runs/pause.js";
import { foreseeRemembering } from "../../../shared/features/runs/remembering.js";
import type { Approval, Run } from "../../../shared/features/runs/state.js";
import { publishedBefore } from "../../../shared/features/skills/io/published-before.js";
import { isTooLargeToList } from "../../../shared/kernel/page-size.js";
import { conflict, notFound, Problem } from "../../../shared/kernel/problem.js";
import { isId } from "../../../shared/ledger/filter.js";
import type { Workspace } from "../../../shared/store/workspace.js";
import { listPage } from "../paging.js";
import { idOf } from "../references.js";
import { type Reply, type Request, type Route, route } from "../route.js";

async function settled(workspace: Workspace, approvalId: string): Promise<[Run, Approval]> {
  const runId = runIdOf(approvalId);
  const run = runId === undefined ? undefined : await settleWithParents(workspace, runId);
  const approval = run?.approvals.get(approvalId);
  if (!run || !approval) throw notFound("approval", approvalId);
  return [run, approval];
}

async function decide(
  request: Request<{ approvalId: string }, unknown, api.Approve>,
  decision: "approved" | "denied",
): Promise<Reply<api.ApprovalDetail>> {
  const { workspace, author, params, body } = request;
  const [run, approval] = await settled(workspace, params.approvalId);
  const decided = { decision, decidedBy: author.actor, reason: body.reason ?? null, remember: body.remember ?? false };
  await workspace.changeRun(author, run.id, (runContext) =>
    withMatches(workspace, runContext, (judged) => decideApproval(judged, approval, decided)),
  );
  await settleRun(workspace, run.id);
  await remember(workspace, run, approval);
  await resumeSuspendedCalls(workspace, run);
  const headers = { "content-location": `/v1/approvals/${approval.approvalId}` };
  return { runId: run.id, headers, body: await approvalDetail(request, run, approval) };
}

/** A page of `waitingForMe` looks at about this many approvals. After that it is short, and has a cursor. */
const MOST_EXAMINED = 1000;

async function listApprovals(
  request: Request<unknown, z.infer<typeof api.ApprovalQuery>>,
): Promise<Page<api.Approval>> {
  const { workspace, author, query } = request;
  const agentId = idOf(workspace.catalog.agents, query.agentId);
  const skillId = idOf(workspace.catalog.skills, query.skillId);
  const status = query.status ?? (query.waitingForMe ? "pending" : undefined);
  const keep = (row: ApprovalRow): boolean =>
    (agentId ?? row.agentId) === row.agentId &&
    (skillId ?? row.skillId) === row.skillId &&
    isId(query.runId ?? row.runId, row.runId);
  // The list follows the relay, and the run has the last word.
  const isWanted = ([, approval]: [Run, Approval]): boolean =>
    (status ?? approval.status) === approval.status &&
    (!query.waitingForMe || votingOn(workspace.catalog, approval, author.actor).viewer.isNeeded);
  const view = async ({ approvalId }: ApprovalRow): Promise<api.Approval | null> => {
    const found = await settled(workspace, approvalId);
    return isWanted(found) ? approvalView(request, ...found) : null;
  };
  const shorten = (whole: api.Approval | null, bytes: number): api.Approval | null =>
    whole && listedApproval(whole, bytes, query.brief);

  const data: api.Approval[] = [];
  let { cursor } = query;
  for (let examined = 0; ; ) {
    const limit = query.limit - data.length;
    const page = await listPage(workspace, approvalList(status), { cursor, limit }, keep, view, shorten);
    const { nextCursor } = page;
    data.push(...page.data.filter((approval) => approval !== null));
    examined += limit;
    const isDone = !query.waitingForMe || data.length === query.limit || examined >= MOST_EXAMINED;
    // Another round may add a whole page, so there is none once the answer is large.
    if (isDone || nextCursor === null || isTooLargeToList(data)) return { data, nextCursor };
    cursor = nextCursor;
  }
}

/** Each is read from its run, so the preview counts no more waiting loads than this. */
const MOST_COUNTED = 200;

async function previewRemember(request: Request<{ approvalId: string }>): Promise<api.RememberPreview> {
  const { workspace, author, params } = request;
  const [run, approval] = await settled(workspace, params.approvalId);
  if (approval.status !== "pending") throw conflict("already_decided", `This approval is already ${approval.status}.`);
  const { data, nextCursor } = await listPage(
    workspace,
    approvalList("pending"),
    { limit: MOST_COUNTED },
    ({ agentId, skillId }: ApprovalRow) => agentId === approval.agentId && skillId === approval.skillId,
    async ({ approvalId }) => (await settled(workspace, approvalId))[1],
  );
  const waiting = data.filter(({ status }) => status === "pending");
  const runContext = await workspace.runContext(run.id);
  const foreseen = approval.kind === "load" && foreseeRemembering(runContext, approval, author.actor, waiting);
  if (!foreseen) throw new Problem(422, "cannot_remember", "An execution approval covers one call.");
  const { covered, notCovered, settled: others, ...rest } = foreseen;
  const named = (list: Capability[]): api.RememberPreview["covered"] =>
    list.map(({ name, kind, digest }) => ({ name, kind, digest }));
  return {
    ...rest,
    covered: named(covered),
    notCovered: named(notCovered),
    alsoApproves: others.length,
    moreMayWait: nextCursor !== null,
  };
}

export const approvalRoutes: Route[] = [
  route({
    method: "GET",
    path: "/v1/approvals",
    name: "listApprovals",
    summary: "List approvals, newest first",
    scopes: ["REVIEW:WRITE", "AUDIT:READ"],
    query: api.ApprovalQuery,
    statuses: [200],
    answer: pageOf(api.Approval),
    handle: async (request) => ({ body: await listApprovals(request) }),
  }),
  route({
    method: "GET",
    path: "/v1/approvals/{approvalId}",
    name: "getApproval",
    summary: "Read an approval, with the text under review",
    scopes: ["REVIEW:WRITE", "AUDIT:READ"],
    statuses: [200],
    answer: api.ApprovalDetail,
    async handle(request) {
      const [run, approval] = await settled(request.workspace, request.params.approvalId);
      return { runId: run.id, body: await approvalDetail(request, run, approval) };
    },
  }),
  route({
    method: "GET",
    path: "/v1/approvals/{approvalId}/inspection",
    name: "getApprovalInspection",
    summary: "Read the inspection of the version that a load asks for",
    scopes: ["REVIEW:WRITE", "AUDIT:READ"],
    statuses: [200],
    answer: VersionInspection,
    async handle({ workspace, params }) {
      const [, { skill, skillId }] = await settled(workspace, params.approvalId);
      if (!skill) throw notFound("skill for the approval", params.approvalId);
      const against = await publishedBefore(workspace, skillId, skill.version);
      return { body: await versionInspection(workspace, skillId, skill, against) };
    },
  }),
  route({
    method: "GET",
    path: "/v1/approvals/{approvalId}/remember-preview",
    name: "previewRemember",
    summary: "See what approving with remember would cover, and which waiting loads it would approve too",
    scopes: ["REVIEW:WRITE"],
    statuses: [200],
    answer: api.RememberPreview,
    handle: async (request) => ({ body: await previewRemember(request) }),
  }),
  route({
    method: "POST",
    path: "/v1/approvals/{approvalId}/approve",
    name: "approve",
    summary: "Approve, or under a policy add a vote; with remember, for this agent's later runs too",
    scopes: ["REVIEW:WRITE"],
    body: api.Approve,
    statuses: [200],
    answer: api.ApprovalDetail,
    handle: (request) => decide(request, "approved"),
  }),
  route({
    method: "POST",
    path: "/v1/approvals/{approvalId}/deny",
    name: "deny",
    summary: "Deny; the model is told the reason",
    scopes: ["REVIEW:WRITE"],
    body: api.Decide,
    statuses: [200],
    answer: api.ApprovalDetail,
    handle: (request) => decide(request, "denied"),
  }),
];
