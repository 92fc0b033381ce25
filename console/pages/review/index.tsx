import { Button } from "../../ui/button.js";
import "./review.css";
import { useQuery } from "@tanstack/react-query";
import { CircleCheck, Inbox } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Navigate, useLocation, useParams } from "react-router";
import { POLL_MS, usePending } from "../../app/pending.js";
import { useSession } from "../../app/session.js";
import { LoadExample } from "../../example/load-example.js";
import { plural } from "../../text/format.js";
import { Notice } from "../../ui/notice.js";
import { Empty, Loaded } from "../../ui/states.js";
import { Segments } from "../../ui/tabs.js";
import { ApprovalPane } from "./approval.js";
import { History } from "./history.js";
import { ProposalPane } from "./proposal.js";
import { addressesOf, Queue } from "./queue.js";

/** As in review.css. */
const SIDE_BY_SIDE = "(min-width: 1061px)";

export default function Review(): ReactNode {
  const { approvalId, proposalId } = useParams();
  const { pathname } = useLocation();
  const [view, setView] = useState<"waiting" | "history">("waiting");
  const pending = usePending(POLL_MS);
  const waiting = pending.data ? addressesOf(pending.data) : [];
  const next = waiting.find((address) => address !== pathname);
  const isOpen = Boolean(approvalId ?? proposalId);
  const isClear = pending.isSuccess && waiting.length === 0 && view === "waiting";
  return (
    <div className="review" data-shows={isOpen ? "request" : isClear ? "both" : "queue"}>
      <title>{`${waiting.length > 0 ? `(${waiting.length}${pending.hasNextPage ? "+" : ""}) ` : ""}Review · Skillgate`}</title>
      <div className="queue stack">
        <div className="row">
          <h1 className="grow">Review</h1>
          <Segments
            label="Requests"
            options={{ waiting: "Waiting", history: "History" }}
            value={view}
            onChange={setView}
          />
        </div>
        <p className={isClear ? "muted" : "sr-only"} role="status">
          {pending.data && `${pending.hasNextPage ? "Over " : ""}${plural(waiting.length, "request")} waiting`}
        </p>
        {pending.data && pending.error && (
          <Notice tone="warning" role="alert" title="Not up to date">
            {pending.error.message}
          </Notice>
        )}
        {view === "waiting" && pending.hasNextPage && (
          <div className="row">
            <span className="muted small grow">More are waiting.</span>
            <Button small busy={pending.isFetchingNextPage} onClick={() => pending.fetchNextPage()}>
              Show more
            </Button>
          </div>
        )}
        {view === "history" ? <History /> : <Loaded query={pending}>{(data) => <Queue pending={data} />}</Loaded>}
      </div>
      <div className="pane">
        {approvalId && <ApprovalPane key={approvalId} id={approvalId} next={next} />}
        {proposalId && <ProposalPane key={proposalId} id={proposalId} next={next} />}
        {!isOpen && isClear && <AllClear />}
        {!isOpen && !isClear && <Empty icon={Inbox} title="Choose a request" />}
        {!isOpen && next && view === "waiting" && matchMedia(SIDE_BY_SIDE).matches && <Navigate to={next} replace />}
      </div>
    </div>
  );
}

function AllClear(): ReactNode {
  const { api, can } = useSession();
  const skills = useQuery({
    queryKey: ["any skill"],
    queryFn: () => api.skills.list({ limit: 1 }),
    enabled: can("SKILLS:READ"),
  });
  return (
    <Empty icon={CircleCheck} title="Nothing to review" action={skills.data?.data.length === 0 && <LoadExample />}>
      When an agent asks for new capabilities or proposes a skill, its request appears here by itself.
    </Empty>
  );
}
