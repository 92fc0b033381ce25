import { buffer } from "node:stream/consumers";
import { ZipFile } from "yazl";

/** A file whose name ends in `.sh` is executable. */
export function zipOf(files: Record<string, string | Buffer>): Promise<Buffer> {
  const archive = new ZipFile();
  for (const [path, content] of Object.entries(files)) {
    archive.addBuffer(Buffer.from(content), path, { mode: path.endsWith(".sh") ? 0o100755 : 0o100644 });
  }
  archive.end();
  return buffer(archive.outputStream);
}
