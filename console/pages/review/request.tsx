import type { ReactNode } from "react";
import { Link } from "react-router";
import { SECTIONS } from "../../app/sections.js";
import { useSession } from "../../app/session.js";
import { StatusBadge } from "../../ui/badge.js";
import { BackLink } from "../../ui/page.js";
import { Visible } from "../../ui/visible.js";

interface RequestProps {
  title: ReactNode;
  kind: string;
  status: string;
  decision: ReactNode;
  children: ReactNode;
}

/** The frame of an approval or a proposal. Its decision stays in view while the rest scrolls. */
export function Request({ title, kind, status, decision, children }: RequestProps): ReactNode {
  return (
    <article className="request">
      <div className="stack loose">
        <div className="stack tight">
          <BackLink to="/review" label="All requests" />
          <div className="row muted">
            <StatusBadge status={status} /> {kind}
          </div>
          <h2>{title}</h2>
        </div>
        {children}
      </div>
      <div className="decision stack tight">{decision}</div>
    </article>
  );
}

/** A name, which is a link where this key may follow it. */
export function Named({
  section,
  id,
  name,
}: {
  section: "agents" | "skills" | "runs";
  id: string | null;
  name: string;
}): ReactNode {
  const { path, scopes } = SECTIONS[section];
  const text = <Visible text={name} />;
  return useSession().can(...scopes) && id ? <Link to={`${path}/${id}`}>{text}</Link> : text;
}
