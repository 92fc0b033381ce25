import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { Page } from "../../shared/contract/common.js";
import type { Approval, Proposal } from "../../shared/contract/review.js";
import { useSession } from "./session.js";

export interface Pending {
  approvals: Approval[];
  proposals: Proposal[];
  /** More are waiting than were read. */
  more: boolean;
}

/** A reviewer's key may not follow the log, so the queue is asked for again and again. */
export const POLL_MS = 2000;
const MOST = 200;

/** What waits for a reviewer. The navigation reads it too, at a slower pace. */
export function usePending(refetchInterval: number): UseQueryResult<Pending> {
  const { api, can } = useSession();
  return useQuery({
    queryKey: ["pending"],
    enabled: can("REVIEW:WRITE"),
    refetchInterval,
    async queryFn({ signal }): Promise<Pending> {
      const query = { status: "pending", limit: MOST } as const;
      const [approvals, proposals] = await Promise.all([
        firstFilled((cursor) => api.approvals.list({ ...query, cursor }, { signal })),
        firstFilled((cursor) => api.proposals.list({ ...query, cursor }, { signal })),
      ]);
      const more = Boolean(approvals.nextCursor ?? proposals.nextCursor);
      return { approvals: approvals.data, proposals: proposals.data, more };
    },
  });
}

/** A filtered page may be empty before the end. */
async function firstFilled<T>(read: (cursor?: string) => Promise<Page<T>>): Promise<Page<T>> {
  let page = await read();
  while (page.data.length === 0 && page.nextCursor) page = await read(page.nextCursor);
  return page;
}
