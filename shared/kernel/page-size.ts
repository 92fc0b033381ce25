import { LIMITS } from "./limits.js";

/** Enough to hide the store's latency, and few enough that large entries do not fill the memory. */
const VIEWS_AT_ONCE = 8;
/** What is left out of a page had to be read all the same, so that ends a page too. */
const MOST_BYTES_READ = 8 * LIMITS.pageBytes;

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? "");
}

/**
 * The views of as many of the first rows as fit one page: fewer than all if they are large, but at least one.
 * `shorten` may leave large values out of a view. When `timeUp` resolves, the page ends before the first unfinished view.
 */
export async function fillPage<Row, View>(
  rows: Row[],
  view: (row: Row) => View | Promise<View>,
  shorten?: (whole: View, bytes: number) => View,
  timeUp?: Promise<undefined>,
): Promise<View[]> {
  const page: View[] = [];
  let [bytes, bytesRead] = [0, 0];
  const measure = async (row: Row): Promise<{ entry: View; size: number; wholeSize: number }> => {
    const whole = await view(row);
    const wholeSize = jsonBytes(whole);
    const entry = shorten && wholeSize > LIMITS.listedValueBytes ? shorten(whole, wholeSize) : whole;
    return { entry, size: entry === whole ? wholeSize : jsonBytes(entry), wholeSize };
  };
  for (let from = 0; from < rows.length; from += VIEWS_AT_ONCE) {
    const batch = rows.slice(from, from + VIEWS_AT_ONCE).map(measure);
    // A view that the page no longer waits for may still fail, and must not be an unhandled rejection.
    void Promise.allSettled(batch);
    for (const pending of batch) {
      const measured = await (timeUp && page.length > 0 ? Promise.race([pending, timeUp]) : pending);
      if (!measured) return page;
      const { entry, size, wholeSize } = measured;
      bytes += size;
      if (bytes > LIMITS.pageBytes && page.length > 0) return page;
      page.push(entry);
      bytesRead += wholeSize;
    }
    if (bytesRead > MOST_BYTES_READ) break;
  }
  return page;
}

export function isTooLargeToList(value: unknown): boolean {
  return jsonBytes(value) > LIMITS.listedValueBytes;
}
