let last = { milliseconds: Number.NaN, text: "" };

/** One request asks for the time half a dozen times, and writing it out is slow. */
export function isoTime(milliseconds: number): string {
  if (milliseconds !== last.milliseconds) last = { milliseconds, text: new Date(milliseconds).toISOString() };
  return last.text;
}
