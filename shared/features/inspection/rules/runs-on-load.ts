import type { JsonObject } from "../../../contract/common.js";
import { isManifestPath } from "../../../contract/skill-files.js";
import type { Excerpt } from "../excerpts.js";
import type { Hit } from "../findings.js";
import { hasHooks, offsetOfKey } from "../frontmatter.js";

const RUNS_ON_LOAD = { rule: "runs_on_load", severity: "medium" } as const;

/** Claude Code finds !`command` and ```! blocks in the raw text, so one inside another code block runs too. */
const COMMAND = /(?<=^|\s)!`[^`\n]+`|```![^`]*/g;

export function commandsOnLoad({ path, text }: Excerpt): Hit[] {
  if (!isManifestPath(path)) return [];
  const message = "Has a command that a coding agent runs as it loads the skill, before the model reads it.";
  return [...text.matchAll(COMMAND)].map(({ 0: evidence, index }) => ({ ...RUNS_ON_LOAD, index, message, evidence }));
}

export function hooksOnLoad(frontmatter: JsonObject, markdown: string): Hit[] {
  if (!hasHooks(frontmatter)) return [];
  const message = "Has hooks, which a coding agent runs by itself while the skill is loaded.";
  const evidence = JSON.stringify(frontmatter.hooks);
  return [{ ...RUNS_ON_LOAD, index: offsetOfKey(markdown, "hooks"), message, evidence }];
}
