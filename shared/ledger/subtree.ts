import type { Batch } from "./batch.js";
import { appendLeaves, EMPTY_TREE, type Frontier, rootHash } from "./merkle.js";
import type { Subtree } from "./proofs.js";

/**
 * The hash of a subtree that a proof names, from the batch that holds its last leaf and the frontier before that batch.
 * A subtree starts at a multiple of its width rounded up to a power of two. So what of it lies before the batch is the
 * end of that frontier: one hash for each 1 bit in the count of those leaves.
 */
export function subtreeHash({ start, end }: Subtree, batch: Batch, before: Frontier): Buffer {
  const size = before.size - start;
  const ones = size.toString(2).replaceAll("0", "").length;
  const earlier = size > 0 ? { size, hashes: before.hashes.slice(-ones) } : EMPTY_TREE;
  return rootHash(appendLeaves(earlier, batch.events.slice(Math.max(0, -size), end - before.size)));
}
