import pLimit from "p-limit";
import type { Skillgate } from "../../sdk/client.js";
import { isManifestPath } from "../../shared/contract/skill-files.js";
import type { SkillFile } from "../../shared/contract/skills.js";
import { digestOf } from "../../shared/kernel/digest.js";
import type { SkillFile as FileToWrite } from "../../shared/manifest/tree.js";
import { writeFolder } from "./write-folder.js";

export interface Pulled {
  skillId: string;
  slug: string;
  prefix?: string;
  version: number;
  digest: string;
  out: string;
  files: SkillFile[];
}

const AT_ONCE = 8;

/** Fetches and checks every file before it writes any, so that a fault leaves the folder as it was. */
export async function pullSkill(
  client: Skillgate,
  id: string,
  wanted: number | undefined,
  out: string,
): Promise<Pulled> {
  const skill = await (wanted === undefined ? client.skills.get(id) : client.skills.version(id, wanted));
  const { slug, version, digest, files, markdown } = skill;
  const skillId = "id" in skill ? skill.id : skill.skillId;
  const { prefix } = skill;
  const limit = pLimit(AT_ONCE);
  const download = async ({ path, executable, digest }: SkillFile): Promise<FileToWrite> => {
    const content = isManifestPath(path) ? Buffer.from(markdown) : await client.skills.file(skillId, version, path);
    if (digestOf(content) === digest) return { path, executable, content };
    throw new Error(`${JSON.stringify(path)} arrived changed: it does not match its digest. Nothing was written.`);
  };
  writeFolder(out, await limit.map(files, download).finally(limit.clearQueue));
  return { skillId, slug, prefix, version, digest, out, files };
}
