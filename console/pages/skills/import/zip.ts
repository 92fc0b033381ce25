import { BlobReader, Uint8ArrayWriter, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { type Entry, type FoundSkill, skillsIn } from "./tree.js";

const OWNER_MAY_EXECUTE = 0o100;

export async function skillsInZip(file: File): Promise<FoundSkill[]> {
  const unreadable = (cause: Error): never => {
    throw new Error(`${file.name} cannot be read as a zip (${cause.message}). Zip the folder again.`, { cause });
  };
  const zip = new ZipReader(new BlobReader(file), { useWebWorkers: false, checkSignature: true });
  const entries = (await zip.getEntries().catch(unreadable)).flatMap((entry): Entry[] => {
    // Some Windows archivers write backslashes.
    const path = entry.filename.replaceAll("\\", "/").replace(/^(?:\.\/)+/, "");
    if (/^\/|^[a-z]:|(?:^|\/)\.\.(?:\/|$)/i.test(path)) unreadable(new Error(`${path} leaves its folder`));
    if (entry.directory || path.endsWith("/")) return [];
    const executable = ((entry.externalFileAttributes >>> 16) & OWNER_MAY_EXECUTE) !== 0;
    const read = (): Promise<Uint8Array> => entry.getData(new Uint8ArrayWriter()).catch(unreadable);
    return [{ path, size: entry.uncompressedSize, executable, isLink: entry.symlink, read }];
  });
  return skillsIn(entries).map((skill) => ({
    ...skill,
    manifest: { ...skill.manifest, path: `${file.name}/${skill.manifest.path}` },
  }));
}
