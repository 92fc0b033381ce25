import type { Item, Items, Range } from "../platform/ports.js";

/** Every item in a range, a page at a time. */
export async function* scan(items: Items, partition: string, range: Partial<Range> = {}): AsyncGenerator<Item> {
  const page: Range = { ...range, limit: range.limit ?? 200 };
  for (;;) {
    const found = await items.range(partition, page);
    yield* found;
    if (found.length < page.limit) return;
    page[page.reverse ? "before" : "after"] = (found.at(-1) as Item).sort;
  }
}
