import { isUtf8 } from "node:buffer";
import pLimit from "p-limit";
import type { Skillgate } from "../../sdk/client.js";
import type { DeclaredCapabilities, ToolDefinition } from "../../shared/contract/definitions.js";
import type { Inspection } from "../../shared/contract/inspection.js";
import type { ProposalDetail } from "../../shared/contract/review.js";
import { type FileChange, fileChanges, kindOfChange } from "../../shared/contract/skill-files.js";
import type { SkillFile, SkillVersionDetail } from "../../shared/contract/skills.js";
import { canonical } from "../../shared/kernel/digest.js";
import { byPath } from "../../shared/manifest/paths.js";
import { patchOf } from "../output/patch.js";

export type Side = Pick<SkillVersionDetail, "version" | "trustLevel" | "source">;

export interface FileDiff {
  path: string;
  change: "added" | "changed" | "removed";
  /** Only where the executable bit changes. */
  executable?: boolean;
  /** Null for a file that is not text. */
  patch: string | null;
}

export interface SkillDiff {
  slug: string;
  /** Null if nothing is published. Everything is then new. */
  from: Side | null;
  to: Side;
  /** What the inspection finds that is new. */
  changes: Inspection;
  capabilities: Record<FileDiff["change"], string[]>;
  files: FileDiff[];
}

const AT_ONCE = 8;

export async function diffSkill(client: Skillgate, id: string, from?: number, to?: number): Promise<SkillDiff> {
  const skill = await client.skills.get(id);
  const against = from ?? skill.publishedVersion ?? undefined;
  const before = against === undefined ? undefined : await client.skills.version(skill.id, against);
  const after = await client.skills.version(skill.id, to ?? skill.version);
  const { changes } = await client.skills.inspection(skill.id, after.version, { against });
  return {
    slug: skill.slug,
    from: before ? sideOf(before) : null,
    to: sideOf(after),
    changes,
    capabilities: capabilityDiff(named(before?.capabilities), named(after.capabilities)),
    files:
      skill.kind === "task"
        ? await taskDiff(before && JSON.parse(before.body), JSON.parse(after.body))
        : await fileDiffs(before && filesOf(client, before), filesOf(client, after)),
  };
}

function sideOf({ version, trustLevel, source }: SkillVersionDetail): Side {
  return { version, trustLevel, source };
}

/** By name, each with its definition if the manifest holds that. */
function named(capabilities: DeclaredCapabilities | undefined): Map<string, string> {
  const { toolIds = [], flowIds = [], agentIds = [], inlineTools = [] } = capabilities ?? {};
  const references = (kind: string, names: string[]): [string, string][] =>
    names.map((name: string): [string, string] => [`${kind} ${name}`, ""]);
  return new Map([
    ...references("tool", toolIds),
    ...references("flow", flowIds),
    ...references("agent", agentIds),
    ...inlineTools.map((tool: ToolDefinition): [string, string] => [`inline tool ${tool.name}`, canonical(tool)]),
  ]);
}

function capabilityDiff(had: Map<string, string>, has: Map<string, string>): SkillDiff["capabilities"] {
  return {
    added: [...has.keys()].filter((name: string): boolean => !had.has(name)),
    changed: [...has.keys()].filter((name: string): boolean => had.has(name) && had.get(name) !== has.get(name)),
    removed: [...had.keys()].filter((name: string): boolean => !has.has(name)),
  };
}

/** One side of a comparison. */
interface Files {
  files: SkillFile[];
  read(path: string): Promise<Uint8Array>;
}

function filesOf(client: Skillgate, side: SkillVersionDetail): Files {
  return {
    files: side.files,
    read: (path: string): Promise<Uint8Array> => client.skills.file(side.skillId, side.version, path),
  };
}

export async function diffProposal(client: Skillgate, { id, base, proposed }: ProposalDetail): Promise<FileDiff[]> {
  const reader =
    (side: "base" | "proposed") =>
    (path: string): Promise<Uint8Array> =>
      client.proposals.file(id, path, { side });
  if (proposed.definition) return taskDiff(base?.definition, proposed.definition);
  return fileDiffs(base ? { ...base, read: reader("base") } : undefined, { ...proposed, read: reader("proposed") });
}

async function fileDiffs(before: Files | undefined, after: Files): Promise<FileDiff[]> {
  const read = async (side: Files | undefined, path: string): Promise<[string | null, boolean]> => {
    const file = side?.files.find((listed: SkillFile): boolean => listed.path === path);
    if (!side || !file) return ["", false];
    const bytes = Buffer.from(await side.read(path));
    return [isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : null, file.executable];
  };
  const files = fileChanges(before?.files ?? [], after.files).flatMap(
    (file: FileChange): Pick<FileDiff, "path" | "change">[] => {
      const change = kindOfChange(file);
      return change ? [{ path: file.path, change }] : [];
    },
  );
  return pLimit(AT_ONCE).map(files.sort(byPath), async ({ path, change }): Promise<FileDiff> => {
    const [[old, wasExecutable], [now, executable]] = await Promise.all([read(before, path), read(after, path)]);
    const patch = old === null || now === null ? null : await patchOf(old, now);
    return { path, change, ...(change !== "removed" && executable !== wasExecutable && { executable }), patch };
  });
}

/** A task skill has no files, so its definitions are compared. */
async function taskDiff(before: object | undefined, after: object): Promise<FileDiff[]> {
  const lines = (definition: object): string => `${JSON.stringify(definition, undefined, 2)}\n`;
  const patch = await patchOf(before ? lines(before) : "", lines(after));
  return patch ? [{ path: "definition", change: before ? "changed" : "added", patch }] : [];
}
