import type { ReactNode } from "react";
import { StatusBadge } from "../../ui/badge.js";
import { BackLink } from "../../ui/page.js";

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
