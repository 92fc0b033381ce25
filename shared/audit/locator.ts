// A root hash shows that some event changed, but not which. So an export ends with two sums for each range of events:
// of their hashes, and of each hash times its position. After one edit, dividing the change in the second sum by the
// change in the first gives the position. The sums are unsigned and only a hint: the root hash alone decides validity.

/** The largest prime below 2^26, so that every product is exact. */
const PRIME = 67_108_859;
export const MOST_STRETCHES = 64;

export type Sums = [plain: number, weighted: number][];

export class Locator {
  sums: Sums = [];
  #width = 1;
  #count = 0;

  add(leafHash: Buffer): void {
    if (this.#count === this.#width * MOST_STRETCHES) this.#widen();
    if (this.#count % this.#width === 0) this.sums.push([0, 0]);
    const sum = this.sums.at(-1) as [number, number];
    const value = leafHash.readUInt32BE() % PRIME;
    this.#count++;
    sum[0] = (sum[0] + value) % PRIME;
    sum[1] = (sum[1] + value * (this.#count % PRIME)) % PRIME;
  }

  /** The first and last position of each span in which these events differ from those that were exported. */
  changes(exported: Sums): [number, number][] {
    return this.sums.flatMap(([plain, weighted], index): [number, number][] => {
      const [wasPlain, wasWeighted] = exported[index] ?? [0, 0];
      if (plain === wasPlain && weighted === wasWeighted) return [];
      const [first, last] = [index * this.#width + 1, Math.min((index + 1) * this.#width, this.#count)];
      for (let position = first; position <= last; position++) {
        const isRatio = ((plain - wasPlain) * (position % PRIME) - (weighted - wasWeighted)) % PRIME === 0;
        if (isRatio) return [[position, position]];
      }
      return [[first, last]];
    });
  }

  #widen(): void {
    this.#width *= 2;
    this.sums = this.sums.flatMap(([plain, weighted], index): Sums => {
      const next = index % 2 === 0 ? this.sums[index + 1] : undefined;
      return next ? [[(plain + next[0]) % PRIME, (weighted + next[1]) % PRIME]] : [];
    });
  }
}
