import type * as z from "zod";
import type { Page } from "../shared/contract/common.js";

/** `await` it for one page, or `for await` over it for every entry of that page and those after it. */
export type Listing<T> = Promise<Page<T>> & AsyncIterable<T>;

/** A list's filters, `limit` and `cursor`, as a caller gives them. */
export type QueryOf<Schema extends z.ZodType> = Partial<z.infer<Schema>>;

export function listing<T>(readPage: (next?: { cursor: string }) => Promise<Page<T>>): Listing<T> {
  const first = readPage();
  async function* entries(): AsyncGenerator<T> {
    let page = await first;
    yield* page.data;
    while (page.nextCursor) {
      page = await readPage({ cursor: page.nextCursor });
      yield* page.data;
    }
  }
  return Object.assign(first, { [Symbol.asyncIterator]: entries });
}
