import { isManifestPath } from "../../../../shared/contract/skill-files.js";
import { isPassedOver } from "../../../../shared/manifest/leftovers.js";
import { loneSkill, skillsIn, type TreeEntry, type TreeSkill } from "../../../../shared/manifest/tree.js";

/** Unlike a zip, a person's own folder may hold files that are not meant to be shared. */
const ON_DISK = { hasPrivateFiles: true };

export interface FoundSkill extends TreeSkill {
  /** Only a zip says which files are executable: browsers do not expose the modes of files on disk. */
  isZipped?: boolean;
}

function entryOf(file: Blob, path: string): TreeEntry {
  const read = async (): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());
  return { path, isLink: false, stat: () => ({ size: file.size, executable: false }), read };
}

/** A SKILL.md that was pasted or picked alone. `name` is what the results call it. */
export function skillInText(text: Blob, name: string): FoundSkill {
  return loneSkill(entryOf(text, name));
}

/** From a folder picker. */
export function skillsInFolder(files: File[]): Promise<FoundSkill[]> {
  return skillsIn(
    files.map((file) => entryOf(file, file.webkitRelativePath)),
    ON_DISK,
  );
}

/** From a file picker, or dropped. */
export async function skillsInFiles(files: File[]): Promise<FoundSkill[]> {
  // If one of the files is a SKILL.md, all the others belong to that skill, even archives.
  const together = await skillsIn(
    files.map((file) => entryOf(file, file.name)),
    ON_DISK,
  );
  if (together.length > 0) return together;
  const found = files.map(async (file): Promise<FoundSkill[]> => {
    if (/\.(zip|skill)$/i.test(file.name)) return skillsInZip(file);
    return /\.(md|markdown|txt)$/i.test(file.name) ? [skillInText(file, file.name)] : [];
  });
  return (await Promise.all(found)).flat();
}

async function skillsInZip(file: File): Promise<FoundSkill[]> {
  const { entriesOfZip } = await import("./zip.js");
  const skills = await skillsIn(await entriesOfZip(file));
  return skills.map((skill) => ({ ...skill, path: `${file.name}/${skill.path}`, isZipped: true }));
}

/** Must be called while the drop is handled: its items are gone afterwards. */
export async function skillsInDrop({ items }: DataTransfer): Promise<FoundSkill[]> {
  const dropped = Array.from(items, (item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const files = dropped.flatMap(({ entry, file }) => (file && !entry?.isDirectory ? [file] : []));
  const trees = await Promise.all(dropped.map(({ entry }) => (entry?.isDirectory ? walk(entry) : [])));
  const whole = [...files.map((file) => entryOf(file, file.name)), ...trees.flat()];
  // A SKILL.md at the top means that one skill's contents were dropped. Otherwise each item is a separate source.
  if (files.some(({ name }) => isManifestPath(name))) return skillsIn(whole, ON_DISK);
  return (await Promise.all([skillsInFiles(files), ...trees.map((tree) => skillsIn(tree, ON_DISK))])).flat();
}

async function walk(entry: FileSystemEntry): Promise<TreeEntry[]> {
  const path = entry.fullPath.slice(1);
  if (isPassedOver(path)) return [];
  if (entry.isFile) {
    return [entryOf(await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle)), path)];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: TreeEntry[][] = [];
  // A reader gives a hundred at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(walk))));
  }
}
