// How several skills are imported together. The command line and the console both go by this.
import { isManifestPath } from "../shared/contract/skill-files.js";
import type { ImportedSkill, ImportSkill, SkillFile } from "../shared/contract/skills.js";
import type { Bundle, BundleFile } from "./bundle.js";
import type { Skillgate } from "./client.js";
import { SkillgateError } from "./error.js";
import { readWorkingSkill } from "./working-version.js";

export type ImportFlags = Pick<ImportSkill, "publish" | "review" | "update" | "owners"> & { prefix?: string };

export interface PlannedSkill {
  /** What a message calls it. */
  path: string;
  slug: string;
  bundle: Bundle<ImportSkill>;
  /**
   * What the source cannot tell, and so is kept from the stored skill of this slug: the "files" beside a SKILL.md that
   * came alone, or the "executable bits" of a folder that a browser has read.
   */
  keeps?: "files" | "executable bits";
}

export function slugClashMessage(slug: string, firstPath: string): string {
  return `The slug "${slug}" is taken by ${firstPath}, which came first and has other content. Rename one of them.`;
}

/** Of the skills that share a slug, the first that is accepted wins. Another with other content fails as `slug_clash`. */
export class ImportPlan {
  /** For each slug: resolves, once all its skills so far are sent, to the path of the first that was accepted. */
  private readonly winners = new Map<string, Promise<string | undefined>>();

  constructor(
    private readonly client: Skillgate,
    private readonly flags: ImportFlags,
    private readonly signal?: AbortSignal,
  ) {}

  /** Call it in the order of the skills. There is no need to wait for one before sending the next. */
  send(skill: PlannedSkill): Promise<ImportedSkill> {
    const earlier = this.winners.get(skill.slug) ?? Promise.resolve(undefined);
    const saved = earlier.then((winner?: string): Promise<ImportedSkill> => this.sendAfter(winner, skill));
    const winner = saved.then(
      async (): Promise<string> => (await earlier) ?? skill.path,
      (): Promise<string | undefined> => earlier,
    );
    this.winners.set(skill.slug, winner);
    return saved;
  }

  private async sendAfter(winner: string | undefined, skill: PlannedSkill): Promise<ImportedSkill> {
    try {
      // The second must not update the first, or every import would add two versions.
      return await this.save(skill, { ...this.flags, update: this.flags.update && !winner });
    } catch (error) {
      if (!(winner && isSlugTaken(error))) throw error;
      throw new SkillgateError({ status: 409, code: "slug_clash", detail: slugClashMessage(skill.slug, winner) });
    }
  }

  private async save({ slug, bundle, keeps }: PlannedSkill, flags: ImportFlags): Promise<ImportedSkill> {
    const { client, signal } = this;
    try {
      return await client.skills.import({ ...bundle, ...flags, update: flags.update && !keeps }, { signal });
    } catch (error) {
      if (!(keeps && isSlugTaken(error))) throw error;
      const stored = await this.storedFiles(slug);
      const files = keeps === "files" ? stored : withBitsOf(stored, bundle.files);
      return client.skills.import({ ...bundle, ...flags, files }, { signal });
    }
  }

  private async storedFiles(slug: string): Promise<BundleFile[]> {
    try {
      return filesBesideManifest((await readWorkingSkill(this.client, slug, { signal: this.signal })).files);
    } catch (error) {
      if (!(error instanceof SkillgateError && error.status === 403)) throw error;
      const advice = "Name its folder with --update, or use a key that also has SKILLS:READ.";
      const detail = `The skill "${slug}" exists, and this key cannot keep its files. ${advice}`;
      throw new SkillgateError({ status: 409, code: "files_unreadable", detail }, { cause: error });
    }
  }
}

/** A stored version's files, as a save names them to keep them. */
export function filesBesideManifest(files: SkillFile[]): BundleFile[] {
  return files
    .filter(({ path }: SkillFile): boolean => !isManifestPath(path))
    .map(({ path, executable, digest }: SkillFile): BundleFile => ({ path, executable, digest }));
}

function withBitsOf(stored: BundleFile[], files: BundleFile[] = []): BundleFile[] {
  const bits = new Map(stored.map(({ path, executable }: BundleFile) => [path, executable]));
  return files.map((file: BundleFile): BundleFile => ({ ...file, executable: bits.get(file.path) ?? false }));
}

export function isSlugTaken(error: unknown): boolean {
  return error instanceof SkillgateError && error.code === "slug_taken";
}
