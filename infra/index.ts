export type { EventType, LedgerEvent } from "../shared/contract/events.js";
export type { SubscribeOptions, Subscriber, Subscription } from "./parts/subscription.js";
export type { Domain, SkillgateProps, Throttle } from "./props.js";
export { Skillgate, type SkillgateFunctions } from "./skillgate.js";
