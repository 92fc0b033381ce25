import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { SkillgateError } from "../../sdk/error.js";
import type { Tone } from "./badge.js";
import { Visible } from "./visible.js";

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  info: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  role?: "alert" | "status";
  children?: ReactNode;
}

export function Notice({ tone = "neutral", title, action, role, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={role}>
      <Icon aria-hidden />
      <div className="grow">
        {title && <strong className="block">{title}</strong>}
        {children}
      </div>
      {action}
    </div>
  );
}

/** A failed write, with each field's fault that its message does not already give. */
export function ErrorNotice({ error }: { error?: Error | null }): ReactNode {
  if (!error) return null;
  const faults = error instanceof SkillgateError ? error.errors : [];
  return (
    <Notice tone="danger" role="alert">
      <Visible text={error.message} />
      {faults
        .filter(({ message }) => !error.message.includes(message))
        .map(({ path, message }) => (
          <div key={path + message}>
            <Visible text={`${path}: ${message}`} />
          </div>
        ))}
    </Notice>
  );
}
