import type { ReactNode } from "react";
import { dateTime, duration } from "../../text/format.js";
import { useClock } from "../../ui/time.js";

const SOON_MS = 10 * 60_000;

export function TimeLeft({ until }: { until: string }): ReactNode {
  const end = Date.parse(until);
  const words = useClock((now) => (end > now ? `${duration(end - now)} left` : "Expiring"));
  const soon = useClock((now) => end - now < SOON_MS);
  return (
    <time dateTime={until} title={`Expires ${dateTime(until)}`} className={soon ? "fault" : undefined}>
      {words}
    </time>
  );
}
