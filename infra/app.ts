import { App } from "aws-cdk-lib";
import { SkillgateStack } from "./stack.js";

new SkillgateStack(new App());
