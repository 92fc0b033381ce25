import { Validations } from "aws-cdk-lib";
import type { IConstruct } from "constructs";

/** Gives the reason why a rule of cdk-nag's AWS Solutions pack does not apply, so that users' own checks pass too. */
export function acknowledge(construct: IConstruct, rule: string, reason: string): void {
  Validations.of(construct).acknowledge({ id: `AwsSolutions-${rule}`, reason });
}
