import type { JsonObject } from "../../contract/common.js";
import { type InspectedFile, isScript, textOf } from "../../contract/file-text.js";
import { isManifestPath } from "../../contract/skill-files.js";
import { digestOf } from "../../kernel/digest.js";
import { byPath } from "../../manifest/paths.js";
import type { Inspected } from "./changes.js";
import { variablesIn } from "./env.js";
import { countLines, type Excerpt, excerptsOf } from "./excerpts.js";
import { FindingList, type Hit, traced } from "./findings.js";
import { allowedToolsOf, hasHooks } from "./frontmatter.js";
import { hostsIn } from "./hosts.js";
import { anyCommand } from "./rules/any-command.js";
import { askedToSend } from "./rules/asked-to-send.js";
import { credential } from "./rules/credential.js";
import { encodedCommand } from "./rules/encoded-command.js";
import { hiddenText } from "./rules/hidden-text.js";
import { opaqueFile } from "./rules/opaque-file.js";
import { remoteCode } from "./rules/remote-code.js";
import { commandsOnLoad, hooksOnLoad } from "./rules/runs-on-load.js";
import { sendsCredentials } from "./rules/sends-credentials.js";
import { MOST_WORK, notInspected, workOf } from "./work.js";

const TEXT_RULES: ((excerpt: Excerpt) => Hit[])[] = [
  hiddenText,
  credential,
  encodedCommand,
  sendsCredentials,
  askedToSend,
  remoteCode,
  commandsOnLoad,
];

export interface InspectedSkill {
  /** SKILL.md among them. */
  files: InspectedFile[];
  /** That of SKILL.md, as the manifest has it. */
  frontmatter: JsonObject;
  /** By default, `MOST_WORK`. */
  mostWork?: number;
}

/**
 * What a version can touch. It runs nothing and fetches nothing. `pause` is awaited after each excerpt, which lets a
 * server answer other requests meanwhile.
 */
export async function inspect(
  { files, frontmatter, mostWork }: InspectedSkill,
  pause?: () => Promise<void>,
): Promise<Inspected> {
  const hosts = new Set<string>();
  const env = new Set<string>();
  const findings = new FindingList();
  const scripts: Inspected["scripts"] = [];
  let work = 0;

  for (const file of files.toSorted(byPath)) {
    const { path } = file;
    if (isScript(file)) scripts.push({ path, digest: digestOf(file.content) });
    record(findings, { path, text: "", firstLine: 1 }, opaqueFile(file));
    if (isManifestPath(path)) {
      const text = textOf(file);
      const hits = [...hooksOnLoad(frontmatter, text), ...anyCommand(frontmatter, text)];
      record(findings, { path, text, firstLine: 1 }, hits);
    }
    let earlier = new Set<string>();
    for (const excerpt of excerptsOf(file)) {
      if (work > (mostWork ?? MOST_WORK)) {
        record(findings, excerpt, [notInspected(file)]);
        break;
      }
      if (excerpt.kind !== "other") for (const host of hostsIn(excerpt.text)) hosts.add(host);
      for (const block of excerpt.blocks) if (block.isCode) for (const name of variablesIn(block)) env.add(name);
      const hits = TEXT_RULES.flatMap((rule) => rule(excerpt));
      earlier = record(findings, excerpt, hits, earlier);
      work += workOf(excerpt, hits);
      await pause?.();
    }
  }
  return {
    scripts,
    hosts: [...hosts],
    env: [...env],
    allowedTools: allowedToolsOf(frontmatter),
    hooks: hasHooks(frontmatter) ? digestOf(JSON.stringify(frontmatter.hooks)) : null,
    findings: findings.all(),
  };
}

/**
 * Adds one finding for each rule and line, and returns what it saw. Excerpts overlap, so what was seen in the one
 * before is not added again.
 */
function record(
  findings: FindingList,
  { path, text, firstLine }: Pick<Excerpt, "path" | "text" | "firstLine">,
  hits: Hit[],
  earlier = new Set<string>(),
): Set<string> {
  const byPlace = new Map<string, Hit & { line: number }>();
  let [line, counted] = [firstLine, 0];
  for (const hit of hits.sort((a, b) => a.index - b.index)) {
    line += countLines(text, counted, hit.index);
    counted = hit.index;
    const place = `${hit.rule} ${hit.severity} ${line}`;
    const first = byPlace.get(place);
    if (!first) byPlace.set(place, { ...hit, line });
    else first.evidence += hit.evidence;
  }
  const seen = new Set<string>();
  for (const { rule, severity, line, message, evidence } of byPlace.values()) {
    const finding = traced({ rule, severity, path, line, message }, evidence);
    const key = `${line} ${finding.fingerprint}`;
    seen.add(key);
    if (!earlier.has(key)) findings.add(finding);
  }
  return seen;
}
