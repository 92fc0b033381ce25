import type { IEventBus } from "aws-cdk-lib/aws-events";
import type { SkillgateProps } from "../props.js";
import type { Monitoring } from "./monitoring.js";
import type { Storage } from "./storage.js";

/** What the parts of one deployment share. */
export interface Setting {
  props: SkillgateProps;
  storage: Storage;
  bus: IEventBus;
  monitoring: Monitoring;
  /** Every function gets these variables. */
  environment: Record<string, string>;
}
