import type { ReactNode } from "react";
import { NavLink } from "react-router";

interface Tab {
  to: string;
  label: string;
  count?: number;
  /** Current only at exactly this address. */
  end?: boolean;
}

/** Tabs that are addresses, so that each can be linked to. */
export function Tabs({ label, tabs }: { label: string; tabs: (Tab | false)[] }): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(
        (tab) =>
          tab && (
            <NavLink key={tab.to} to={tab.to} end={tab.end}>
              {tab.label}
              {tab.count !== undefined && <span className="muted small">{tab.count}</span>}
            </NavLink>
          ),
      )}
    </nav>
  );
}

interface SegmentsProps<T extends string> {
  label: string;
  /** Each value's label. */
  options: Partial<Record<NoInfer<T>, string>>;
  value: T;
  onChange: NoInfer<(value: T) => void>;
}

/** A choice among a few views of one thing. */
export function Segments<T extends string>({ label, options, value, onChange }: SegmentsProps<T>): ReactNode {
  return (
    <fieldset className="segments" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {options[option]}
        </button>
      ))}
    </fieldset>
  );
}
