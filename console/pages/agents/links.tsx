import type { ReactNode } from "react";
import { Link } from "react-router";
import { useAgentNames } from "../../app/agents.js";
import { SECTIONS } from "../../app/sections.js";
import { useSession } from "../../app/session.js";
import { Visible } from "../../ui/visible.js";

const TEST_AGENT = "agent_test";

/** A link where the key may open its section, else plain text. */
export function SectionLink(props: { section: keyof typeof SECTIONS; to: string; children: ReactNode }): ReactNode {
  const allowed = useSession().can(...SECTIONS[props.section].scopes);
  return allowed ? <Link to={props.to}>{props.children}</Link> : props.children;
}

export function AgentLink({ id }: { id: string }): ReactNode {
  const name = useAgentNames()(id);
  if (id === TEST_AGENT) return "Task skill test";
  return name === id ? <ShortId id={id} /> : <Link to={`/agents/${id}`}>{name}</Link>;
}

export function SkillLink({ id, slug }: { id: string; slug: string }): ReactNode {
  return (
    <SectionLink section="skills" to={`/skills/${id}`}>
      <Visible text={slug} />
    </SectionLink>
  );
}

export function RunLink({ id }: { id: string }): ReactNode {
  return (
    <Link to={`/runs/${id}`}>
      <ShortId id={id} />
    </Link>
  );
}

export function ShortId({ id }: { id: string }): ReactNode {
  return (
    <span className="mono" title={id}>
      {shortId(id)}
    </span>
  );
}

function shortId(id: string): string {
  return id.replace(/^([a-z]+_[\da-f]{8})[\da-f]+/, "$1");
}
