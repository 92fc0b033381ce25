import { CircleAlert, CircleCheck, X } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { IconButton } from "./button.js";
import { newListeners } from "./listeners.js";
import { Visible } from "./visible.js";

interface Toast {
  id: number;
  message: string;
  tone: "success" | "danger";
}

const SHOWN_MS = { success: 4000, danger: 12_000 };
const { watch, changed } = newListeners();
let toasts: Toast[] = [];
let lastId = 0;

function show(next: Toast[]): void {
  toasts = next;
  changed();
}

function dismiss(id: number): void {
  show(toasts.filter((one) => one.id !== id));
}

/** Returns a function that takes the toast away early. */
export function toast(message: string, tone: Toast["tone"] = "success"): () => void {
  const id = ++lastId;
  show([...toasts.filter((one) => one.tone === "danger").slice(-2), { id, message, tone }]);
  setTimeout(() => dismiss(id), SHOWN_MS[tone]);
  return () => dismiss(id);
}

export function Toasts(): ReactNode {
  return (
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      {useSyncExternalStore(watch, () => toasts).map(({ id, message, tone }) => (
        <div key={id} className="toast" data-tone={tone}>
          {tone === "success" ? <CircleCheck aria-hidden /> : <CircleAlert aria-hidden />}
          <span className="grow">
            <Visible text={message} />
          </span>
          <IconButton small icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </section>
  );
}
