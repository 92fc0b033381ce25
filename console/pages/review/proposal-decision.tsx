import { useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { ProposalDetail } from "../../../shared/contract/review.js";
import { useAction } from "../../app/queries.js";
import { useSession } from "../../app/session.js";
import { Button } from "../../ui/button.js";
import { ErrorNotice } from "../../ui/notice.js";
import { ApproveButton } from "./approve-button.js";
import { ReasonDialog } from "./reason-dialog.js";
import { Verdict } from "./verdict.js";

export function ProposalDecision({
  proposal: { id, status, stale, history },
  next,
}: {
  proposal: ProposalDetail;
  next?: string;
}): ReactNode {
  const { api } = useSession();
  const queries = useQueryClient();
  const [watched] = useState(status === "pending");
  const [rejecting, setRejecting] = useState(false);
  const decide = useAction(
    ({ choice, reason }: { choice: "approve" | "reject"; reason?: string }) => api.proposals[choice](id, { reason }),
    { inline: true, onDone: (decided) => queries.setQueryData(["proposals", id], decided) },
  );
  const last = history.at(-1);
  if (status !== "pending" && last) {
    return (
      <Verdict {...{ status, watched, next }} by={last.actor} at={last.at} reason={last.reason} error={decide.error} />
    );
  }
  return (
    <>
      {!rejecting && <ErrorNotice error={decide.error} />}
      <div className="row end choices">
        <Button variant="danger" onClick={() => setRejecting(true)}>
          Reject
        </Button>
        <ApproveButton
          label="Approve and publish"
          disabled={stale}
          busy={decide.isPending}
          approve={() => decide.mutate({ choice: "approve" })}
        />
      </div>
      {rejecting && (
        <ReasonDialog
          title="Reject this proposal"
          verb="Reject"
          danger
          hint="Optional. It is kept in the proposal’s history."
          action={decide}
          onClose={() => setRejecting(false)}
          decide={(reason) => decide.mutate({ choice: "reject", reason })}
        />
      )}
    </>
  );
}
