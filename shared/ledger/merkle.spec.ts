import fc from "fast-check";
import { expect, it } from "vitest";
import { treeHash } from "../../test/support/tree-hash.js";
import { appendLeaves, EMPTY_TREE, rootHash } from "./merkle.js";

it("has the root of the RFC 9162 tree, however the leaves were split into batches", () => {
  const batches = fc.array(fc.array(fc.string({ unit: "binary" }), { maxLength: 20 }));
  const property = fc.property(batches, (all) => {
    const frontier = all.reduce(appendLeaves, EMPTY_TREE);
    expect(frontier.size).toBe(all.flat().length);
    expect(rootHash(frontier)).toEqual(treeHash(all.flat()));
  });
  fc.assert(property, { seed: 9162, examples: [[[]]] });
});
