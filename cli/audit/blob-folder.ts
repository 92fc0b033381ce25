import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { BlobSource } from "../../shared/audit/hashes.js";

/** The folder that `audit export --blobs` wrote, if one was given. */
export function blobsIn(folder: string | undefined): BlobSource | undefined {
  if (folder === undefined) return undefined;
  const placeOf = (name: string): string => join(folder, name);
  const read = (name: string): Buffer | undefined =>
    statSync(placeOf(name), { throwIfNoEntry: false })?.isFile() ? readFileSync(placeOf(name)) : undefined;
  return { read, placeOf };
}
