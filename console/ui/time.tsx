import { type ReactNode, useSyncExternalStore } from "react";
import { dateTime, duration } from "../text/format.js";
import { newListeners } from "./listeners.js";

const { watch, changed } = newListeners();
setInterval(changed, 1000);

/** A value computed from the current time. All users share one timer, and re-render only when their value changes. */
export function useClock<T extends string | boolean>(read: (now: number) => T): T {
  return useSyncExternalStore(watch, () => read(Math.floor(Date.now() / 1000) * 1000));
}

/** "5 min ago" or "in 3 h", with the exact time on hover. */
export function RelativeTime({ time }: { time: string }): ReactNode {
  const words = useClock((now) => {
    const past = now - Date.parse(time);
    if (past > -5000 && past < 60_000) return "just now";
    return past > 0 ? `${duration(past)} ago` : `in ${duration(-past)}`;
  });
  return (
    <time dateTime={time} title={dateTime(time)}>
      {words}
    </time>
  );
}
