import type { Warning } from "../contract/common.js";
import { isManifestPath } from "../contract/skill-files.js";
import { LIMITS } from "../kernel/limits.js";
import { quote } from "../kernel/problem.js";
import { leftoverWarnings, markedFolders } from "./leftovers.js";
import { byPath, folderOf } from "./paths.js";
import type { TreeEntry } from "./tree.js";

export interface SkillFolder {
  /** Ends in `/`, or is empty at the root. */
  path: string;
  manifest: TreeEntry;
  /** With its SKILL.md. */
  entries: TreeEntry[];
  warnings: Warning[];
}

const FRONTMATTER = /^\s*---(.*?)(?:[\r\n]---|$)/s;
const SKILL_KEY = /(?:^|[\r\n{,])[ \t]*["']?(?:name|description)["']?[ \t]*:/;

/**
 * Gives each entry to the nearest skill above it, and leaves out marked leftovers. `entries` must be in order of path,
 * where a folder's contents directly follow it. `kept` is every entry that is no leftover, in a skill or not.
 */
export async function skillFolders(entries: TreeEntry[]): Promise<{ folders: SkillFolder[]; kept: TreeEntry[] }> {
  const marked = markedFolders(entries.map(({ path }: TreeEntry): string => path));
  const starts = [...marked].map((path: string): { path: string } => ({ path }));
  const isSkill = nestedSkillTest();
  const folders: SkillFolder[] = [];
  const kept: TreeEntry[] = [];
  const open: SkillFolder[] = [];
  let leftover: string | undefined;
  for (const item of [...starts, ...candidates(entries), ...entries].sort(byPath)) {
    if (leftover !== undefined && item.path.startsWith(leftover)) continue;
    while (!item.path.startsWith(open.at(-1)?.path ?? "")) open.pop();
    const parent = open.at(-1);
    if ("manifest" in item) {
      const folder = item as SkillFolder;
      if (parent && !(await isSkill(folder.manifest))) parent.warnings.push(...plainFileWarnings(folder.manifest));
      else {
        open.push(folder);
        folders.push(folder);
      }
    } else if ("isLink" in item) {
      kept.push(item as TreeEntry);
      parent?.entries.push(item as TreeEntry);
    } else {
      leftover = item.path;
      parent?.warnings.push(...leftoverWarnings(leftover));
    }
  }
  return { folders: folders.sort((a: SkillFolder, b: SkillFolder): number => byPath(a.manifest, b.manifest)), kept };
}

/** Each folder with a SKILL.md, in any letter case. */
function candidates(entries: TreeEntry[]): SkillFolder[] {
  const folders = new Map<string, SkillFolder>();
  for (const manifest of entries) {
    const path = folderOf(manifest.path);
    if (isManifestPath(manifest.path.slice(path.length)) && !folders.has(path))
      folders.set(path, { path, manifest, entries: [], warnings: [] });
  }
  return [...folders.values()];
}

/**
 * Inside a skill, `references/skill.md` may be just a page. It is a skill only if its frontmatter has a name or a
 * description. A file that cannot be read counts as a skill, so that it is refused under its own name.
 */
function nestedSkillTest(): (manifest: TreeEntry) => Promise<boolean> {
  // A small zip can hold thousands of such files that each expand to a megabyte.
  let bytesLeft: number = LIMITS.bytesPerSkill;
  return async ({ isLink, stat, read }: TreeEntry): Promise<boolean> => {
    try {
      bytesLeft -= stat().size;
      if (isLink || bytesLeft < 0) return true;
      return SKILL_KEY.test(FRONTMATTER.exec(new TextDecoder().decode(await read()))?.[1] ?? "");
    } catch {
      return true;
    }
  };
}

/** A name in capitals suggests that a skill was meant. */
function plainFileWarnings({ path }: TreeEntry): Warning[] {
  if (!path.endsWith("/SKILL.md")) return [];
  const message = `${quote(path)} is kept as a file, not as a skill: it has no UTF-8 frontmatter with a name or a description.`;
  return [{ code: "not_a_skill", message }];
}
