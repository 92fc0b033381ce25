import type { Warning } from "../../shared/contract/common.js";
import { isManifestPath } from "../../shared/contract/skill-files.js";
import type { FileInput, ImportSkill, SkillFile, Source } from "../../shared/contract/skills.js";
import { withoutCredentials } from "../../shared/contract/sources.js";
import type { Bundle } from "../../shared/features/skills/io/versions.js";
import { digestOf } from "../../shared/kernel/digest.js";
import { invalid, Problem, quote } from "../../shared/kernel/problem.js";
import { checkFileCount, checkFiles } from "../../shared/manifest/file-checks.js";
import { readManifestOnDemand } from "../../shared/manifest/on-demand.js";
import type { Origin } from "../../shared/manifest/origin.js";
import { withPrefix } from "../../shared/manifest/prefix.js";
import { decodeText } from "../../shared/manifest/text.js";
import type { Workspace } from "../../shared/store/workspace.js";
import type { RawBodies } from "./route.js";

type GivenFile = SkillFile & { content?: Uint8Array };

/** Checks a request's manifest and files. It stores nothing. */
export async function bundleIn(
  workspace: Workspace,
  input: ImportSkill & { warnings?: Warning[] },
  origin: Origin,
): Promise<Bundle> {
  const { markdown, folder, files: given = [], prefix, warnings = [] } = input;
  const manifest = withPrefix(await readManifestOnDemand(markdown, { origin, folder }), prefix);
  const source = recorded(input.source);
  // A client may send back the file list that it read, which includes SKILL.md. `markdown` replaces that entry.
  const beside = given.filter(({ path, digest }) => digest === undefined || !isManifestPath(path));
  checkFileCount(beside.length);
  const checked: { files: GivenFile[]; warnings: Warning[] } = checkFiles(
    await Promise.all(beside.map((file) => fileOf(workspace, file))),
  );
  // After the limits, so that at most 30 MiB are read. A version must not record the size of a damaged file.
  await Promise.all(checked.files.map(({ content, digest }) => content ?? workspace.file(digest)));
  return { markdown, manifest, source, prefix, files: checked.files, warnings: [...warnings, ...checked.warnings] };
}

/** The log cannot be erased, so a token in a URL must not reach it, whichever client sent it. */
function recorded(source: Source = { type: "api" }): Source {
  return source.type === "git" ? { ...source, url: withoutCredentials(source.url) } : source;
}

async function fileOf(
  workspace: Workspace,
  { path, executable = false, content, digest }: FileInput,
): Promise<GivenFile> {
  if (digest !== undefined) {
    const size = await workspace.store.blobs.size(workspace.id, digest);
    if (size !== undefined) return { path, executable, digest, size };
    throw new Problem(
      422,
      "file_not_uploaded",
      `${quote(path)} is not uploaded yet. Get a URL for it from POST /v1/uploads.`,
    );
  }
  const bytes = base64Bytes(path, content as string);
  return { path, executable, digest: digestOf(bytes), size: bytes.length, content: bytes };
}

/** Decodes base64 strictly. `Buffer.from` skips invalid characters, which would silently store the wrong bytes. */
function base64Bytes(path: string, content: string): Buffer {
  const bytes = Buffer.from(content, "base64");
  const compact = content
    .replace(/[\r\n=]/g, "")
    .replaceAll("+", "-")
    .replaceAll("/", "_");
  if (bytes.toString("base64url") === compact) return bytes;
  throw invalid(`The content of ${quote(path)} is not base64. Encode the file's bytes.`);
}

function flags(query: Record<string, string | undefined>, names: string[]): Record<string, unknown> {
  const value = (text: string | undefined): unknown =>
    text === "true" || text === "" ? true : text === "false" ? false : text;
  return Object.fromEntries(names.filter((name) => name in query).map((name) => [name, value(query[name])]));
}

/** Accepts a Markdown or zip body. Such a body has no place for options like `publish`, so they come from the query. */
export function rawBundles(options: string[]): RawBodies {
  const optionsIn = (query: Record<string, string | undefined>, folder = query.folder): object => ({
    ...flags(
      query,
      options.filter((name) => !["folder", "owners", "prefix"].includes(name)),
    ),
    ...(options.includes("folder") && { folder }),
    ...(options.includes("prefix") && { prefix: query.prefix }),
    ...(query.owners !== undefined && { owners: query.owners.split(",").filter(Boolean) }),
  });
  const readers: RawBodies["readers"] = {
    "text/markdown": async (bytes, query) => ({
      fields: { markdown: decodeText(bytes, "SKILL.md"), ...optionsIn(query) },
    }),
    "application/zip": async (bytes, query) => {
      // Loaded on demand, to keep it out of the API's cold start.
      const { readZippedSkill } = await import("../../shared/manifest/zip.js");
      const { markdown, folder, files, warnings } = await readZippedSkill(bytes);
      const encoded = files.map((file) => ({ ...file, content: Buffer.from(file.content).toString("base64") }));
      return { fields: { markdown, files: encoded, ...optionsIn(query, folder) }, warnings };
    },
  };
  return { readers, options };
}
