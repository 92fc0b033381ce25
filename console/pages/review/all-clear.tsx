import { useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { needsReader, POLL_MS } from "../../app/pending.js";
import { filledPage } from "../../app/queries.js";
import { useSession } from "../../app/session.js";
import { LoadExample } from "../../example/load-example.js";
import { Button } from "../../ui/button.js";
import { Empty } from "../../ui/states.js";

/** An empty queue. If requests wait for other reviewers it says so, or the reader would think that there are none. */
export function AllClear({ showAll }: { showAll(): void }): ReactNode {
  const { api, can } = useSession();
  const skills = useQuery({
    queryKey: ["any skill"],
    queryFn: () => api.skills.list({ limit: 1 }),
    enabled: can("SKILLS:READ"),
  });
  const othersWait = useQuery({
    queryKey: ["any pending request"],
    async queryFn({ signal }): Promise<boolean> {
      const query = { status: "pending", limit: 1 } as const;
      const [approvals, proposals] = await Promise.all([
        filledPage((cursor) => api.approvals.list({ ...query, brief: true, cursor }, { signal })),
        filledPage((cursor) => api.proposals.summaries({ ...query, cursor }, { signal })),
      ]);
      return approvals.data.some(({ viewer }) => !viewer.isNeeded) || !proposals.data.every(needsReader);
    },
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  if (othersWait.data) {
    return (
      <Empty
        icon={CircleCheck}
        title="Nothing waits for you"
        action={<Button onClick={showAll}>Show all waiting</Button>}
      >
        Some requests wait for other reviewers. Nobody reviews what they asked for themselves.
      </Empty>
    );
  }
  return (
    <Empty icon={CircleCheck} title="Nothing to review" action={skills.data?.data.length === 0 && <LoadExample />}>
      When an agent asks for new capabilities, or a version waits to be published, it appears here by itself.
    </Empty>
  );
}
