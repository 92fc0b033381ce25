import { type App, Stack } from "aws-cdk-lib";
import { Topic } from "aws-cdk-lib/aws-sns";
import { Skillgate } from "./skillgate.js";

/** The stack that a checkout deploys, set by `cdk deploy -c name=value`. For more, use the construct in your own app. */
export class SkillgateStack extends Stack {
  constructor(app: App) {
    const context = (name: string): string | undefined => app.node.tryGetContext(name)?.toString().trim() || undefined;
    super(app, context("stackName") ?? "Skillgate", { description: "Skillgate: agent skills behind an approval gate" });
    const list = (name: string): string[] => context(name)?.match(/[^\s,]+/g) ?? [];
    const alarmTopicArn = context("alarmTopicArn");
    new Skillgate(this, "Skillgate", {
      publicUrl: context("publicUrl"),
      allowedHosts: list("allowedHosts"),
      defaultModel: context("defaultModel"),
      bedrockModels: list("bedrockModels"),
      alarmTopic: alarmTopicArn === undefined ? undefined : Topic.fromTopicArn(this, "AlarmTopic", alarmTopicArn),
    });
  }
}
