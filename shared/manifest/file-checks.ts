import type { Warning } from "../contract/common.js";
import { isManifestPath } from "../contract/skill-files.js";
import { LIMITS } from "../kernel/limits.js";
import { overLimit, quote } from "../kernel/problem.js";
import { byPath, invalidPath, isJunkFile, normalPath } from "./paths.js";

/** Checks the files beside SKILL.md, and gives them back in order of their normal paths. */
export function checkFiles<T extends { path: string; size: number }>(given: T[]): { files: T[]; warnings: Warning[] } {
  const files: T[] = [];
  const dropped: string[] = [];
  let bytes = 0;
  for (const file of given) {
    const path = normalPath(file.path);
    if (isJunkFile(path)) {
      dropped.push(path);
      continue;
    }
    files.push({ ...file, path });
    bytes += file.size;
    checkFileCount(files.length);
  }
  if (bytes > LIMITS.bytesPerSkill) {
    throw overLimit(`The skill's files come to ${bytes} bytes, over the limit of 30 MiB. Remove the largest.`);
  }
  const paths = files.sort(byPath).map(({ path }: T): string => path);
  refuseClashes(paths);
  return { files, warnings: [...droppedWarnings(dropped), ...caseWarnings(paths)] };
}

export function checkFileCount(count: number): void {
  if (count <= LIMITS.filesPerSkill) return;
  throw overLimit("The skill has too many files: the limit is 1,000. Remove those that it does not need.");
}

function refuseClashes(paths: string[]): void {
  for (const [index, path] of paths.entries()) {
    if (isManifestPath(path.split("/", 1)[0] ?? "")) {
      throw invalidPath(path, "clashes with the skill's own SKILL.md. Rename it or leave it out");
    }
    if (path === paths[index + 1]) throw invalidPath(path, "is given twice. Keep one");
  }
  // With "/" appended to every path, a file `a` sorts directly before the contents of a folder `a`.
  const sorted = paths.map((path: string): string => `${path}/`).sort();
  const clash = sorted.find((path: string, index: number): boolean => sorted[index + 1]?.startsWith(path) ?? false);
  if (clash) throw invalidPath(clash.slice(0, -1), "is both a file and a folder. Rename one");
}

function droppedWarnings([first, ...rest]: string[]): Warning[] {
  if (first === undefined) return [];
  const more = rest.length > 0 ? ` and ${rest.length} more` : "";
  return [{ code: "files_dropped", message: `Dropped ${quote(first)}${more}: system files are not part of a skill.` }];
}

function caseWarnings(paths: string[]): Warning[] {
  const seen = new Set<string>();
  for (const path of paths) {
    if (seen.has(path.toLowerCase())) {
      const message = `${quote(path)} differs from another path only in letter case; on Windows and macOS they are one file.`;
      return [{ code: "paths_differ_by_case", message }];
    }
    seen.add(path.toLowerCase());
  }
  return [];
}
