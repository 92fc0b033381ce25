import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Fragment, type ReactNode, useState } from "react";
import type { ProposalDetail } from "../../../shared/contract/review.js";
import { POLL_MS } from "../../app/pending.js";
import { useAction } from "../../app/queries.js";
import { useSession } from "../../app/session.js";
import { Button } from "../../ui/button.js";
import { ErrorNotice, Notice } from "../../ui/notice.js";
import { Facts, Section } from "../../ui/page.js";
import { Loaded } from "../../ui/states.js";
import { RelativeTime } from "../../ui/time.js";
import { ApproveButton } from "./approve-button.js";
import { Capabilities } from "./capability.js";
import { ReasonDialog } from "./reason-dialog.js";
import { Named, Request } from "./request.js";
import { InvisibleWarning, SkillText } from "./skill-text.js";
import { Verdict } from "./verdict.js";

interface ProposalProps {
  proposal: ProposalDetail;
  next?: string;
}

export function ProposalPane({ id, next }: { id: string; next?: string }): ReactNode {
  const { api } = useSession();
  const query = useQuery({
    queryKey: ["proposals", id],
    queryFn: ({ signal }) => api.proposals.get(id, { signal }),
    refetchInterval: ({ state }) => state.data?.status === "pending" && POLL_MS,
  });
  return <Loaded query={query}>{(proposal) => <Proposal proposal={proposal} next={next} />}</Loaded>;
}

function Proposal({ proposal, next }: ProposalProps): ReactNode {
  const { agentId, runId, skillId, slug, markdown, baseMarkdown, baseVersion, capabilities, unavailable } = proposal;
  const agent = proposal.agentName ?? agentId;
  const affected = proposal.affectedAgents.map(({ id, name }, index) => (
    <Fragment key={id}>
      {index > 0 && ", "}
      <Named section="agents" id={id} name={name} />
    </Fragment>
  ));
  return (
    <Request
      kind="Proposal"
      status={proposal.status}
      title={`${agent} proposes ${baseVersion === null ? "a new skill," : "a change to"} ${slug}`}
      decision={<Decision proposal={proposal} next={next} />}
    >
      <div className="stack">
        <Facts
          facts={{
            Agent: <Named section="agents" id={agentId} name={agent} />,
            Skill: (
              <Named section="skills" id={skillId} name={baseVersion ? `${slug}, version ${baseVersion}` : slug} />
            ),
            Conversation: <Named section="runs" id={runId} name={runId} />,
            Proposed: <RelativeTime time={proposal.createdAt} />,
            "Agents affected": affected.length > 0 ? affected : "None. Approving binds it to no agent.",
          }}
        />
        {proposal.stale && proposal.status === "pending" && (
          <Notice tone="warning" title="The skill has changed since this was proposed">
            Approving would undo that change, so it can only be rejected.
          </Notice>
        )}
        <InvisibleWarning markdown={markdown} />
      </div>
      <SkillText
        markdown={markdown}
        earlier={baseMarkdown ? { markdown: baseMarkdown, label: `Version ${baseVersion} to the proposal` } : undefined}
      />
      {capabilities.length + unavailable.length > 0 && (
        <Section
          level={3}
          title="Capabilities"
          description="Publishing grants none of them. A load still has to pass the gate."
        >
          <Capabilities capabilities={capabilities} unavailable={unavailable} />
        </Section>
      )}
    </Request>
  );
}

function Decision({ proposal: { id, status, stale, history }, next }: ProposalProps): ReactNode {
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
