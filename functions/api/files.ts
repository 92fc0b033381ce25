import { notFound } from "../../shared/problem.js";
import type { Workspace } from "../../shared/store/workspace.js";
import type { Reply } from "./route.js";

export async function blobReply(workspace: Workspace, digest: string): Promise<Reply<never>> {
  const bytes = await workspace.bytes(digest);
  if (!bytes) throw notFound("blob", digest);
  return { bytes, headers: { etag: `"${digest}"` } };
}
