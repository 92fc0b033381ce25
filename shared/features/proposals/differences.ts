import type { Needs } from "../../catalog/events.js";
import type { Catalog } from "../../catalog/state.js";
import type { Inspection, Severity } from "../../contract/inspection.js";
import type { ChangeCounts, NamedCapability, ProposalDetail } from "../../contract/review.js";
import { type FileChange, kindOfChange } from "../../contract/skill-files.js";
import { identityOf, resolveNeeds } from "../agents/capabilities.js";

type CapabilityChanges = ProposalDetail["capabilityChanges"];

/** References are compared by what they resolve to, so naming a tool by its id in place of its name is no change. */
export function capabilityChanges(catalog: Catalog, before: Needs | undefined, after: Needs): CapabilityChanges {
  const [had, has] = [named(catalog, before), named(catalog, after)];
  const onlyIn = (one: typeof had, other: typeof had): NamedCapability[] =>
    [...one].flatMap(([identity, capability]) => (other.has(identity) ? [] : capability));
  return { added: onlyIn(has, had), removed: onlyIn(had, has) };
}

function named(catalog: Catalog, needs: Needs | undefined): Map<string, NamedCapability> {
  if (!needs) return new Map();
  const { capabilities, unavailable } = resolveNeeds(catalog, needs);
  return new Map<string, NamedCapability>([
    ...capabilities.map((one) => [identityOf(one), { name: one.name, kind: one.kind }] as const),
    ...unavailable.map((name) => [name, { name, kind: "unavailable" }] as const),
  ]);
}

export function countChanges(
  { findings, scripts, hosts, env, allowedTools, hooks }: Inspection,
  capabilities: CapabilityChanges,
  files: FileChange[],
): ChangeCounts {
  const count = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  const filesThatAre = (kind: keyof ChangeCounts["files"]): number =>
    files.filter((file) => kindOfChange(file) === kind).length;
  return {
    findings: { high: count("high"), medium: count("medium"), low: count("low") },
    scripts: scripts.length,
    hosts: hosts.length,
    env: env.length,
    allowedTools: allowedTools.length,
    hooks,
    capabilities: { added: capabilities.added.length, removed: capabilities.removed.length },
    files: { added: filesThatAre("added"), changed: filesThatAre("changed"), removed: filesThatAre("removed") },
  };
}
