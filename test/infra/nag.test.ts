import { readFileSync } from "node:fs";
import { App, type Stack, Validations } from "aws-cdk-lib";
import { Queue } from "aws-cdk-lib/aws-sqs";
import { AwsSolutionsChecks } from "cdk-nag";
import { describe, expect, it } from "vitest";
import { SkillgateStack } from "../../infra/stack.js";
import { everyProp } from "./every-prop.js";
import { useSynthesis } from "./synthesis.js";

const FLAGS_OF_A_NEW_APP = JSON.parse(readFileSync("node_modules/aws-cdk-lib/recommended-feature-flags.json", "utf8"));
const synthesis = useSynthesis();

function findings(stack: Stack) {
  const app = App.of(stack)!;
  return new AwsSolutionsChecks(app)
    .validateScope(app)
    .violations.map(
      ({ ruleName, violatingResources }) => `${ruleName} ${violatingResources.map((each) => each.constructPath)}`,
    );
}

describe("cdk-nag's AWS Solutions pack", () => {
  it("finds nothing in the stack", () => {
    expect(findings(new SkillgateStack(synthesis.app()))).toEqual([]);
  });

  it("finds nothing with every prop and a subscription, and a user's app that runs it synthesizes", () => {
    const { stack, skillgate } = synthesis.construct(everyProp, FLAGS_OF_A_NEW_APP);
    skillgate.subscribe(
      "agent_skill_loaded",
      Queue.fromQueueArn(stack, "Audit", stack.formatArn({ service: "sqs", resource: "audit" })),
    );
    const app = App.of(stack)!;
    Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
    app.synth();
    expect(findings(stack)).toEqual([]);
  });

  it("still judges the user's own resources", () => {
    const { stack, skillgate } = synthesis.construct();
    skillgate.subscribe("agent_skill_loaded", new Queue(stack, "Audit", { enforceSSL: true }));
    expect(findings(stack)).toEqual([expect.stringMatching(/SQS3 Platform\/Audit\/Resource/)]);
  });
});
