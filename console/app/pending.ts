import { type UseInfiniteQueryResult, useInfiniteQuery } from "@tanstack/react-query";
import type { Page } from "../../shared/contract/common.js";
import type { Approval, ProposalSummary } from "../../shared/contract/review.js";
import { filledPage } from "./queries.js";
import { useSession } from "./session.js";

export interface Pending {
  approvals: Approval[];
  proposals: ProposalSummary[];
}

/** Each list's next cursor: absent for the first page, and null after the last. */
type Cursors = Partial<Record<keyof Pending, string | null>>;

/** The review queue is polled, because a reviewer's key may lack the scope to follow the log. */
export const POLL_MS = 2000;

/** A long queue is read less often: the interval counts once for each this many requests. */
const PER_INTERVAL = 50;

const QUERY = { status: "pending", limit: 200 } as const;

/**
 * The pending approvals and proposals that need the reader, or else all of them, as many pages as are loaded.
 * The navigation also polls this, less often.
 */
export function usePending(interval: number, waitingForMe = true): UseInfiniteQueryResult<Pending> {
  const { api } = useSession();
  return useInfiniteQuery({
    queryKey: ["pending", waitingForMe],
    initialPageParam: {} as Cursors,
    queryFn: ({ pageParam: from, signal }) =>
      Promise.all([
        pageAt(from.approvals, (cursor) =>
          api.approvals.list({ ...QUERY, waitingForMe, brief: true, cursor }, { signal }),
        ),
        pageAt(from.proposals, (cursor) => api.proposals.summaries({ ...QUERY, cursor }, { signal })),
      ]),
    getNextPageParam: ([{ nextCursor: approvals }, { nextCursor: proposals }]): Cursors | null =>
      approvals || proposals ? { approvals, proposals } : null,
    refetchInterval({ state }): number {
      const count = state.data?.pages.flat().reduce((sum, { data }) => sum + data.length, 0);
      return interval * Math.ceil((count || 1) / PER_INTERVAL);
    },
    select: ({ pages }): Pending => ({
      approvals: pages.flatMap(([approvals]) => approvals.data),
      proposals: pages.flatMap(([, proposals]) => proposals.data).filter((one) => !waitingForMe || needsReader(one)),
    }),
  });
}

/** A proposal that can no longer be approved still waits for someone to reject it. */
export function needsReader({ viewer }: ProposalSummary): boolean {
  return (
    viewer.isNeeded || (viewer.canDeny && (viewer.code === "proposal_stale" || viewer.code === "denied_by_policy"))
  );
}

async function pageAt<T>(
  from: string | null | undefined,
  read: (cursor?: string) => Promise<Page<T>>,
): Promise<Page<T>> {
  return from === null ? { data: [], nextCursor: null } : filledPage(read, from);
}
