import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import type { AgentAccess } from "../../../shared/contract/audit.js";
import { useSession } from "../../app/session.js";
import { TimeFilter, useFilters } from "../../forms/filters.js";
import { actorName, dateTime } from "../../text/format.js";
import { spelledOut } from "../../text/invisible.js";
import { Button, IconButton } from "../../ui/button.js";
import { useDebounced } from "../../ui/debounce.js";
import { Loaded } from "../../ui/states.js";
import { AccessView } from "./access.js";
import { type Change, countUpTo, localTime, readChanges, WORDS } from "./changes.js";
import "./agents.css";

/** What an agent, named by id or name, could do at the moment that the address gives as `at`. */
export function AccessHistory({ agent }: { agent: string }): ReactNode {
  const { api } = useSession();
  const now = useQuery({
    queryKey: ["access", agent],
    queryFn: ({ signal }) => api.audit.access(agent, {}, { signal }),
  });
  return <Loaded query={now}>{(access) => <AtAnyTime now={access} />}</Loaded>;
}

function AtAnyTime({ now }: { now: AgentAccess }): ReactNode {
  const { api } = useSession();
  const { agentId } = now;
  const [filters, change] = useFilters<"at">();
  // The address follows once the slider rests: browsers limit how often it may change.
  const [at, setAt] = useState(filters.at);
  const settled = useDebounced(at, 150);
  const record = useEffectEvent((moment?: string): void => {
    if (moment !== filters.at) change({ at: moment });
  });
  useEffect((): void => record(settled), [settled]);
  const changes = useQuery({
    queryKey: ["agent changes", agentId],
    queryFn: ({ signal }) => readChanges(api, agentId, signal),
  });
  const then = useQuery({
    queryKey: ["access", agentId, { at: settled }],
    queryFn: ({ signal }) => api.audit.access(agentId, { at: settled }, { signal }),
    placeholderData: keepPreviousData,
  });
  const behind = at !== settled || then.isPlaceholderData;
  const slugOf = (id: string): string | undefined =>
    [...(then.data?.skills ?? []), ...now.skills].find(({ skillId }) => skillId === id)?.slug;
  return (
    <div className="stack loose">
      <div className="card padded stack tight time-control">
        <TimeControl changes={changes.data ?? []} at={at} onChange={setAt} slugOf={slugOf} />
        {changes.error && <p className="small fault">Its changes could not be read, but a time can still be typed.</p>}
      </div>
      <div className="stack loose access-view" aria-busy={behind}>
        <Loaded query={then}>{(access) => <AccessView access={access} now={settled ? now : access} />}</Loaded>
      </div>
    </div>
  );
}

interface ControlProps {
  changes: Change[];
  /** A position or a time; now where absent. */
  at?: string;
  onChange(at: string | undefined): void;
  slugOf(skillId: string): string | undefined;
}

/** The slider has a stop at each change, and a last one for now. */
function TimeControl({ changes, at, onChange, slugOf }: ControlProps): ReactNode {
  const count = countUpTo(changes, at);
  const stop = at === undefined ? changes.length + 1 : count;
  const last = changes[count - 1];
  const isAtChange = last !== undefined && String(last.position) === at;
  const goTo = (next: number): void => onChange(changes[Math.max(next, 1) - 1]?.position.toString());
  const isTime = at !== undefined && !/^\d+$/.test(at);
  const time = isAtChange ? last.at : isTime ? at : undefined;
  const title = at === undefined ? "Now" : time ? dateTime(time) : `Position ${at}`;
  const skill = last?.skillId && ` ${slugOf(last.skillId) ?? "a skill"}`;
  const what = last && `${WORDS[last.type]}${skill ?? ""}, by ${spelledOut(actorName(last.actor))}`;
  const caption = what && (isAtChange ? `${what}, at position ${at}` : `Last change: ${what}`);
  return (
    <>
      <div className="row">
        <div className="time-title" aria-live="polite">
          <strong className="block">{title}</strong>
          <span className="muted">{caption ?? "Before any change"}</span>
        </div>
        <div className="row filter-bar">
          <TimeFilter
            label="Go to"
            type="datetime-local"
            value={time && localTime(time)}
            // To the end of that second, so that a time copied from the log includes its event.
            onChange={(typed) => onChange(typed ? new Date(new Date(typed).getTime() + 999).toISOString() : undefined)}
          />
          <Button onClick={() => onChange(undefined)}>Now</Button>
        </div>
      </div>
      <div className="row time-slider">
        <IconButton icon={ChevronLeft} label="Earlier change" onClick={() => goTo(isAtChange ? count - 1 : count)} />
        <input
          className="grow"
          type="range"
          aria-label="Moment"
          aria-valuetext={`${title}. ${caption ?? ""}`}
          min={1}
          max={changes.length + 1}
          value={Math.max(stop, 1)}
          onChange={(event) => goTo(Number(event.target.value))}
        />
        <IconButton icon={ChevronRight} label="Later change" onClick={() => goTo(count + 1)} />
      </div>
      <p className="muted small">
        The slider stops at each change to this agent. To see a new version of a skill or a tool take effect, type a
        time.
      </p>
    </>
  );
}
