const NAMED = /"(digest|\w+Digest)":"sha256:([0-9a-f]{64})"/g;

export interface NamedBlob {
  /** The digest's hex digits, which are also its file's name. */
  name: string;
  /** Whether it lists a skill's files, which are blobs in turn. */
  listsFiles: boolean;
}

/** The blobs that an event's canonical text names. A quote within a user's text is escaped, so that never matches. */
export function blobsNamedIn(leaf: string): NamedBlob[] {
  return [...leaf.matchAll(NAMED)]
    .filter(([, field]) => field !== "payloadDigest")
    .map(([, field, name]) => ({ name: name as string, listsFiles: field === "detailDigest" }));
}

/** The files of the blob at a version's `detailDigest`. */
export function blobsListedIn(detail: Uint8Array): NamedBlob[] {
  try {
    const { files } = JSON.parse(Buffer.from(detail).toString()) as { files: { digest: string }[] };
    return blobsNamedIn(JSON.stringify(files.map(({ digest }) => ({ digest }))));
  } catch {
    return [];
  }
}

/** Remembers which blobs were met, since a log names the same ones over and over. */
export class BlobWalk {
  readonly #met = new Set<string>();

  get count(): number {
    return this.#met.size;
  }

  /** Those that were not met before. */
  fresh(blobs: NamedBlob[]): NamedBlob[] {
    // Packed, and so copied: a slice would keep its whole line in memory.
    return blobs.filter(({ name }) => this.#met.size < this.#met.add(Buffer.from(name, "hex").toString("latin1")).size);
  }
}
