import type { SkillFile } from "./skills.js";

export interface FileChange {
  path: string;
  before?: SkillFile;
  after?: SkillFile;
  /** Empty if the file is unchanged. */
  changes: ("added" | "removed" | "changed" | "made executable" | "no longer executable")[];
}

/** Whether a path, counted from the skill's folder, is its SKILL.md, in any letter case. */
export function isManifestPath(path: string): boolean {
  return /^skill\.md$/i.test(path);
}

/** Each file of either version, and how it differs. */
export function fileChanges(earlier: SkillFile[], later: SkillFile[]): FileChange[] {
  const left = new Map(earlier.map((file) => [file.path, file]));
  const kept = later.map((after): FileChange => {
    const { path, digest, executable } = after;
    const before = left.get(path);
    left.delete(path);
    const changes: FileChange["changes"] = before?.digest === digest ? [] : [before ? "changed" : "added"];
    if (before && before.executable !== executable) {
      changes.push(executable ? "made executable" : "no longer executable");
    }
    return { path, before, after, changes };
  });
  const removed = [...left.values()].map((before): FileChange => ({ path: before.path, before, changes: ["removed"] }));
  return [...kept, ...removed];
}

/** In one word, in which a new executable bit is a change too. Undefined if the file is unchanged. */
export function kindOfChange({ changes: [first] }: FileChange): "added" | "changed" | "removed" | undefined {
  return first === "made executable" || first === "no longer executable" ? "changed" : first;
}
