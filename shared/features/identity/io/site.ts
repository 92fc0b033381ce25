import type { Platform } from "../../../platform/ports.js";
import type { Author, Workspace } from "../../../store/workspace.js";

/** Who is reading a view. */
export interface Reader {
  workspace: Workspace;
  author: Author;
  /** The scheme and host at which they reached the API. */
  origin: string;
}

/** The address to put in links. Behind CloudFront or a proxy, that is not the request's own. */
export function siteOf({ config }: Platform, origin: string): string {
  return config.publicUrl ?? origin;
}
