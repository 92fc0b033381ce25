import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Stack } from "aws-cdk-lib";
import { Template } from "aws-cdk-lib/assertions";
import { Queue } from "aws-cdk-lib/aws-sqs";
import { describe, expect, it } from "vitest";
import { SkillgateStack } from "../../../infra/stack.js";
import { everyProp } from "../../infra/every-prop.js";
import { functionsOf, useSynthesis } from "../../infra/synthesis.js";

const synthesis = useSynthesis();
const templateOf = (stack: Stack) => Template.fromStack(stack).toJSON();

function findings(template: object): string[] {
  const file = join(synthesis.folder, "template.json");
  writeFileSync(file, JSON.stringify(template, null, 1));
  // W3005 is a DependsOn that a reference implies already. The CDK writes one for the role of every function.
  const args = ["--format", "json", "--ignore-checks", "W3005", "--template", file];
  const { stdout, stderr, error } = spawnSync("cfn-lint", args, { encoding: "utf8" });
  if (error || !stdout) throw new Error(`cfn-lint did not start: source .ci/install/cfn-lint.sh. ${error ?? stderr}`);
  return JSON.parse(stdout).map(({ Rule, Message }: any) => `${Rule.Id} ${Message}`);
}

describe("cfn-lint", () => {
  it("finds nothing in the stack", () => {
    expect(findings(templateOf(new SkillgateStack(synthesis.app())))).toEqual([]);
  });

  it("finds nothing with every prop and a subscription", () => {
    const { stack, skillgate } = synthesis.construct(everyProp);
    skillgate.subscribe("agent_skill_loaded", new Queue(stack, "Audit"));
    expect(findings(templateOf(stack))).toEqual([]);
  });

  it("does find a fault", () => {
    const template = templateOf(new SkillgateStack(synthesis.app()));
    functionsOf(template)[0]![1].Properties.Timeout = 901;
    expect(findings(template)).toEqual([expect.stringContaining("901")]);
  });
});
