import { type Command, Option } from "commander";
import { type InspectionFinding, isAtLeast, SEVERITIES, type Severity } from "../../shared/contract/inspection.js";
import type { InspectedPath } from "../inspect/inspect.js";
import { inspectionSection } from "../output/inspection.js";
import { sections } from "../output/layout.js";
import { type Format, print } from "../output/print.js";
import { visibleLine } from "../output/visible.js";

export function addInspect(program: Command): void {
  program
    .command("inspect <path...>")
    .description("Show what skills can touch and what looks dangerous, with no server")
    .addOption(new Option("--fail-on <severity>", "exit with 1 on a finding this bad or worse").choices(SEVERITIES))
    .option("--json", "print JSON")
    .option("--field <name>", "print only this field of each result")
    .addOption(new Option("--sarif", "print SARIF 2.1.0").conflicts(["json", "field"]))
    .addHelpText("after", "\nA path is a SKILL.md, a folder tree, a zip or a git URL. A clean result proves nothing.")
    .action((paths: string[], _: unknown, command: Command): Promise<void> => run(paths, command.optsWithGlobals()));
}

async function run(paths: string[], options: Format & { sarif?: boolean; failOn?: Severity }): Promise<void> {
  const { inspectSkills } = await import("../inspect/inspect.js");
  const results = await inspectSkills(paths);
  const { failOn } = options;
  const isFailing = failOn && findingsOf(results).some(({ severity }) => isAtLeast(severity, failOn));
  if (isFailing || results.some(({ error }) => error)) process.exitCode = 1;
  if (!options.sarif) return print(options, { results }, (): string => describe(results));
  const { sarifOf } = await import("../inspect/sarif.js");
  await print({ json: true }, sarifOf(results), String);
}

function findingsOf(results: InspectedPath[]): InspectionFinding[] {
  return results.flatMap(({ inspection }) => inspection?.findings ?? []);
}

function count(results: InspectedPath[], severity: Severity): number {
  return findingsOf(results).filter((found) => found.severity === severity).length;
}

/** The counts come last, so that a long list does not scroll them off the screen. */
function describe(results: InspectedPath[]): string {
  const parts = results.map(({ path, slug, inspection, error }) =>
    inspection ? inspectionSection(`${slug} (${path})`, inspection) : visibleLine(`Not inspected: ${path}: ${error}`),
  );
  const inspected = results.filter(({ inspection }) => inspection).length;
  const counts = SEVERITIES.map((severity) => `${count(results, severity)} ${severity}`).join(", ");
  const unread = inspected < results.length ? `, ${results.length - inspected} could not be read` : "";
  return sections(...parts, `${inspected} inspected${unread}. Findings: ${counts}.`);
}
