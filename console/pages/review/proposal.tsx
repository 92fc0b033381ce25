import { useQuery } from "@tanstack/react-query";
import { Fragment, type ReactNode } from "react";
import type { ProposalDetail } from "../../../shared/contract/review.js";
import { NameLink } from "../../app/links.js";
import { POLL_MS } from "../../app/pending.js";
import { useSession } from "../../app/session.js";
import { Notice } from "../../ui/notice.js";
import { Facts, Section } from "../../ui/page.js";
import { Loaded } from "../../ui/states.js";
import { RelativeTime } from "../../ui/time.js";
import { Capabilities } from "./capability.js";
import { ProposalDecision } from "./proposal-decision.js";
import { Request } from "./request.js";
import { InvisibleWarning, SkillText } from "./skill-text.js";

export function ProposalPane({ id, next }: { id: string; next?: string }): ReactNode {
  const { api } = useSession();
  const query = useQuery({
    queryKey: ["proposals", id],
    queryFn: ({ signal }) => api.proposals.get(id, { signal }),
    refetchInterval: ({ state }) => state.data?.status === "pending" && POLL_MS,
  });
  return <Loaded query={query}>{(proposal) => <Proposal proposal={proposal} next={next} />}</Loaded>;
}

function Proposal({ proposal, next }: { proposal: ProposalDetail; next?: string }): ReactNode {
  const { agentId, runId, skillId, slug, markdown, baseMarkdown, baseVersion, capabilities, unavailable } = proposal;
  const agent = proposal.agentName ?? agentId;
  const affected = proposal.affectedAgents.map(({ id, name }, index) => (
    <Fragment key={id}>
      {index > 0 && ", "}
      <NameLink section="agents" id={id} name={name} />
    </Fragment>
  ));
  return (
    <Request
      kind="Proposal"
      status={proposal.status}
      title={`${agent} proposes ${baseVersion === null ? "a new skill," : "a change to"} ${slug}`}
      decision={<ProposalDecision proposal={proposal} next={next} />}
    >
      <div className="stack">
        <Facts
          facts={{
            Agent: <NameLink section="agents" id={agentId} name={agent} />,
            Skill: (
              <NameLink section="skills" id={skillId} name={baseVersion ? `${slug}, version ${baseVersion}` : slug} />
            ),
            Conversation: <NameLink section="runs" id={runId} name={runId} />,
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
