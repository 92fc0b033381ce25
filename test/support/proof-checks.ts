import { createHash } from "node:crypto";

// How a client checks a proof, by the steps of RFC 9162, sections 2.1.3.2 and 2.1.4.2. Hashes are in base64.

const node = (left: string, right: string) =>
  createHash("sha256").update(Buffer.of(1)).update(left, "base64").update(right, "base64").digest("base64");

/** Walks a path upward, saying of each hash whether it stands on the left. False if the path has the wrong length. */
function climb(index: number, last: number, path: string[], step: (hash: string, isLeft: boolean) => void) {
  for (const hash of path) {
    if (last === 0) return false;
    const isLeft = index % 2 === 1 || index === last;
    step(hash, isLeft);
    while (isLeft && index % 2 === 0 && index !== 0) [index, last] = [index >> 1, last >> 1];
    [index, last] = [index >> 1, last >> 1];
  }
  return last === 0;
}

export function isIncluded(leafHash: string, index: number, size: number, path: string[], root: string) {
  let reached = leafHash;
  const fits = climb(index, size - 1, path, (hash, isLeft) => {
    reached = isLeft ? node(hash, reached) : node(reached, hash);
  });
  return fits && reached === root;
}

export function isConsistent(from: number, to: number, path: string[], fromRoot: string, toRoot: string) {
  if (from === to) return path.length === 0 && fromRoot === toRoot;
  const [first, ...rest] = (from & (from - 1)) === 0 ? [fromRoot, ...path] : path;
  let [index, last, earlier, later] = [from - 1, to - 1, first!, first!];
  while (index % 2 === 1) [index, last] = [index >> 1, last >> 1];
  const fits = climb(index, last, rest, (hash, isLeft) => {
    if (isLeft) earlier = node(hash, earlier);
    later = isLeft ? node(hash, later) : node(later, hash);
  });
  return fits && earlier === fromRoot && later === toRoot;
}
