import { existsSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, parse, resolve } from "node:path";
import type { Warning } from "../../shared/contract/common.js";
import { isManifestPath } from "../../shared/contract/skill-files.js";
import { Problem } from "../../shared/kernel/problem.js";
import { isPassedOver } from "../../shared/manifest/leftovers.js";
import { type Bundle, loneSkill, skillsIn, type TreeSkill } from "../../shared/manifest/tree.js";
import { readZip } from "../../shared/manifest/zip.js";
import { onDisk } from "../input/file.js";
import { diskEntry, readFolder } from "./disk.js";
import { checkOut } from "./git.js";
import { type GitRemote, parseGitUrl } from "./git-url.js";

export interface Commit {
  url: string;
  commit: string;
  ref?: string;
}

export type SkillSource = { type: "path"; path: string } | ({ type: "git"; path: string } & Commit);

export interface SourceBundle extends Bundle {
  folder: string;
  source: SkillSource;
}

export interface FoundSkill {
  /** Names the SKILL.md: on disk, as `archive.zip/inner/SKILL.md`, or from the repository's root. */
  path: string;
  /** The user named the SKILL.md itself, not its folder, so the skill's other files are unknown. */
  isAlone?: boolean;
  /** Throws a `Problem` if this skill cannot be read. The other skills are not affected. */
  read(): Promise<SourceBundle>;
}

export interface FoundSkills {
  /** In order of path; never empty. */
  skills: FoundSkill[];
  /** About the source as a whole: places where skills may have been missed. */
  warnings: Warning[];
  /** Removes a temporary clone. Call it after the last `read`. */
  close(): Promise<void>;
}

/** `.skill` is the name that other tools give a zipped skill. */
const ARCHIVE = /\.(?:zip|skill)$/i;

/** The skills of a SKILL.md, a folder tree, a zip or a git URL. Throws a `Problem` where there are none. */
export async function findSkills(source: string): Promise<FoundSkills> {
  const remote = existsSync(source) ? undefined : parseGitUrl(source);
  const found = remote ? await inRepository(remote) : await atPath(source);
  if (found.skills.length > 0) return found;
  await found.close();
  const notes = found.warnings.slice(0, 3).map(({ message }: Warning): string => ` ${message}`);
  const detail = `There is no SKILL.md in ${JSON.stringify(sourceName(source))}. Check the path.${notes.join("")}`;
  throw new Problem(400, "no_skills", detail);
}

/** A source as it may be printed: a git URL loses its credentials. */
export function sourceName(source: string): string {
  return parseGitUrl(source)?.url ?? source;
}

async function inRepository(remote: GitRemote): Promise<FoundSkills> {
  const { folder, commit, ref, remove } = await checkOut(remote);
  return { ...(await inCommit(folder, remote.name, { url: remote.url, commit, ref })), close: remove };
}

/** The skills of a commit that is checked out in `folder`. There may be none. */
export async function inCommit(folder: string, name: string, commit: Commit): Promise<Omit<FoundSkills, "close">> {
  const { entries, warnings } = readFolder(folder);
  const sourceOf = (path: string): SkillSource => ({ type: "git", ...commit, path });
  return { skills: locate(await skillsIn(entries), name, sourceOf), warnings };
}

async function atPath(source: string): Promise<FoundSkills> {
  const stats = onDisk(source, (): Stats => statSync(source));
  const sourceOf = (path: string): SkillSource => ({ type: "path", path: join(source, path) });
  const close = async (): Promise<void> => {};
  if (stats.isDirectory()) {
    const { entries, warnings } = readFolder(source);
    return {
      skills: locate(await skillsIn(entries, { hasPrivateFiles: true }), basename(resolve(source)), sourceOf),
      warnings,
      close,
    };
  }
  if (!stats.isFile())
    throw new Problem(
      400,
      "unreadable_source",
      `${JSON.stringify(source)} is not a file or a folder. Save it as a file.`,
    );
  if (!ARCHIVE.test(source)) return { skills: loneFile(source), warnings: [], close };
  const entries = await readZip(onDisk(source, (): Uint8Array => readFileSync(source)));
  return { skills: locate(await skillsIn(entries), parse(source).name, sourceOf), warnings: [], close };
}

/** Reads only the named file. Its folder may be Downloads, whose other files must not be uploaded. */
function loneFile(file: string): FoundSkill[] {
  const isNamedSkill = isManifestPath(basename(file));
  const folder = isNamedSkill ? basename(dirname(resolve(file))) : parse(file).name;
  const entry = diskEntry(realpathSync(file), "SKILL.md", false);
  const message = "Only SKILL.md was read. To bundle the files beside it, name its folder instead.";
  const warnings = isNamedSkill && hasSiblings(file) ? [{ code: "files_left_out", message }] : [];
  const skills = locate([loneSkill(entry)], folder, (): SkillSource => ({ type: "path", path: file }), warnings);
  return skills.map((skill: FoundSkill): FoundSkill => ({ ...skill, isAlone: true }));
}

function hasSiblings(file: string): boolean {
  const names = onDisk(dirname(file), (): string[] => readdirSync(dirname(file)));
  return names.some((name: string): boolean => !isManifestPath(name) && !isPassedOver(name));
}

function locate(
  skills: TreeSkill[],
  rootName: string,
  sourceOf: (path: string) => SkillSource,
  warnings: Warning[] = [],
): FoundSkill[] {
  return skills.map((skill: TreeSkill): FoundSkill => {
    const source = sourceOf(skill.path);
    const read = async (): Promise<SourceBundle> => {
      const bundle = await skill.read();
      return { ...bundle, folder: bundle.folder ?? rootName, warnings: [...bundle.warnings, ...warnings], source };
    };
    return { path: source.path, read };
  });
}
