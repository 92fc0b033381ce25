import type { ReactNode } from "react";
import { type Paged, usePaged } from "../../app/queries.js";
import { useSession } from "../../app/session.js";
import { useFilters } from "../../forms/filters.js";
import { Loaded } from "../../ui/states.js";
import { Pager } from "../../ui/table.js";
import { PastApprovalEntry, ProposalEntry } from "./queue.js";

export function History(): ReactNode {
  const [{ kind = "approvals" }, filter] = useFilters<"kind">();
  return (
    <>
      <select aria-label="Kind of request" value={kind} onChange={(event) => filter({ kind: event.target.value })}>
        <option value="approvals">Approvals, newest first</option>
        <option value="proposals">Proposals, oldest first</option>
      </select>
      {kind === "approvals" ? <Approvals /> : <Proposals />}
    </>
  );
}

function Approvals(): ReactNode {
  const { api } = useSession();
  const paged = usePaged(["approvals", "all"], (cursor, signal) =>
    api.approvals.list({ cursor, limit: 25, brief: true }, { signal }),
  );
  return <Entries paged={paged} label="approvals" entry={(one) => <PastApprovalEntry key={one.id} approval={one} />} />;
}

function Proposals(): ReactNode {
  const { api } = useSession();
  const paged = usePaged(["proposals", "all"], (cursor, signal) =>
    api.proposals.summaries({ cursor, limit: 25 }, { signal }),
  );
  return <Entries paged={paged} label="proposals" entry={(one) => <ProposalEntry key={one.id} proposal={one} />} />;
}

function Entries<T>({ paged, label, entry }: { paged: Paged<T>; label: string; entry(one: T): ReactNode }): ReactNode {
  return (
    <>
      <Loaded query={paged.query}>
        {({ data }) =>
          data.length > 0 ? <ul className="plain">{data.map(entry)}</ul> : <p className="muted">No {label} yet.</p>
        }
      </Loaded>
      <Pager paged={paged} label={label} />
    </>
  );
}
