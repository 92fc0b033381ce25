import { Problem, quote } from "../kernel/problem.js";

const PATH_BYTES = 1024;
/** What common file systems allow, so that every bundle can be pulled again. */
const NAME_BYTES = 255;
const utf8 = new TextEncoder();
const CLUTTER = /(?:^|\/)(?:__MACOSX|\.DS_Store|\.git)(?:\/|$)/i;

/** What archivers, Finder and git leave in a folder. */
export function isJunkFile(path: string): boolean {
  return CLUTTER.test(path);
}

/** The folder that holds a path. It ends in `/`, or is empty at the root. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function invalidPath(path: string, reason: string): Problem {
  const message = `The path ${quote(path)} ${reason}.`;
  return new Problem(400, "invalid_path", message, [{ path: "files", message }]);
}

/** One spelling for each path, on every system: `/` between names, no `.` or `..`, composed accents. */
export function normalPath(given: string): string {
  if (!given.isWellFormed()) throw invalidPath(given, "has broken Unicode. Rename the file");
  if (/\p{Cc}/u.test(given)) throw invalidPath(given, "has a control character. Rename the file");
  const tooLong = `is too long: the limits are ${PATH_BYTES} bytes, and ${NAME_BYTES} a name`;
  if (utf8.encode(given).length > PATH_BYTES) throw invalidPath(given, tooLong);
  const names: string[] = [];
  for (const name of given.normalize("NFC").split(/[/\\]/)) {
    if (utf8.encode(name).length > NAME_BYTES) throw invalidPath(given, tooLong);
    if (name === "..") {
      if (names.pop() === undefined)
        throw invalidPath(given, "leaves its folder. Keep every file inside the skill's folder");
    } else if (name !== "" && name !== ".") names.push(name);
  }
  const path = names.join("/");
  if (/^[/\\]/.test(given) || /^[a-z]:/i.test(path)) {
    throw invalidPath(given, "is absolute or has a drive letter. Give it from the skill's folder");
  }
  if (path === "" || /[/\\]$/.test(given)) throw invalidPath(given, "names no file. Give a file's path");
  return path;
}

/** UTF-16 code unit order, which is the same in every locale. */
export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}
