import type { Warning } from "../contract/common.js";
import { isManifestPath } from "../contract/skill-files.js";
import { quote } from "../kernel/problem.js";
import { folderOf, isJunkFile } from "./paths.js";

/** Names that only tools give to what they leave in a folder. `.skillgate` is a data folder, with the admin key. */
const NAMES = new Set([
  ...[".skillgate", "node_modules", ".hg", ".svn", "thumbs.db", "desktop.ini"],
  ...[".venv", "__pycache__", ".tox", ".nox", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".ipynb_checkpoints"],
]);

/** A file that marks its folder as a Python environment, a conda environment or a build cache, whatever its name. */
const MARKER = /(?<=\/)(?:pyvenv\.cfg|conda-meta\/history|CACHEDIR\.TAG)$/;
const USUAL_NAME = /(?:^|\/)(?:v?env|\.[^/]+)\/$/i;

/** `.env` and `.env.local`, but not `.env.example`, which is written to be shared. */
const ENV_FILE = /(?:^|\/)\.env(?!.*\.(?:example|sample|template|dist)$)(?:\.[^/]+)?$/i;

/** A warning if this file of a folder on disk holds its owner's keys. Models and share links can read a skill's files. */
export function privateFileWarning(path: string): Warning | undefined {
  if (!ENV_FILE.test(path)) return undefined;
  const message = `Left out ${quote(path)}: such a file usually holds keys. If it has none and the skill needs it, rename it.`;
  return { code: "files_dropped", message };
}

/** Whether a path, and all that is under it, belongs to no skill. */
export function isPassedOver(path: string): boolean {
  return isJunkFile(path) || path.split("/").some((name: string): boolean => NAMES.has(name.toLowerCase()));
}

/** The folders that a marker file shows to be leftovers, each ending in `/`. A skill's own folder is never one. */
export function markedFolders(paths: string[]): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) if (MARKER.test(path)) folders.add(path.replace(MARKER, ""));
  for (const path of paths) if (isManifestPath(path.slice(folderOf(path).length))) folders.delete(folderOf(path));
  return folders;
}

/** Nobody misses `venv/`. A marked folder with another name, such as `tools/`, may hold real files too. */
export function leftoverWarnings(folder: string): Warning[] {
  if (USUAL_NAME.test(folder)) return [];
  const message = `Left out ${quote(folder)}: it is a Python environment or a build cache. Move any file that the skill needs out of it.`;
  return [{ code: "files_dropped", message }];
}
