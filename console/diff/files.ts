import type { SkillFile } from "../../shared/contract/skills.js";

export interface FileChange {
  path: string;
  change: "added" | "removed" | "changed" | "made executable" | "no longer executable";
}

export function isManifest({ path }: { path: string }): boolean {
  return /^skill\.md$/i.test(path);
}

/** How the files beside SKILL.md differ between two versions. */
export function fileChanges(before: SkillFile[], after: SkillFile[]): FileChange[] {
  const left = new Map(before.map((file) => [file.path, file]));
  const changes: FileChange[] = [];
  for (const { path, digest, executable } of after) {
    const old = left.get(path);
    left.delete(path);
    if (old?.digest !== digest) changes.push({ path, change: old ? "changed" : "added" });
    if (old && old.executable !== executable) {
      changes.push({ path, change: executable ? "made executable" : "no longer executable" });
    }
  }
  for (const path of left.keys()) changes.push({ path, change: "removed" });
  return changes.filter((change) => !isManifest(change));
}
