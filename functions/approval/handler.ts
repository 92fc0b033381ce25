import type { LedgerEvent } from "../../shared/contract/events.js";
import type { PausedApproval, Platform } from "../../shared/platform/ports.js";
import { react } from "./reactions.js";
import { type Outlook, park, settle } from "./steps.js";

export interface ApprovalHandler {
  /** From the bus. */
  (event: { detail: LedgerEvent }): Promise<undefined>;
  (event: { step: "park"; approval: PausedApproval; token: string }): Promise<undefined>;
  (event: { step: "settle"; approval: PausedApproval }): Promise<Outlook>;
}

type Input =
  | { detail: LedgerEvent }
  | { step: "park"; approval: PausedApproval; token: string }
  | { step: "settle"; approval: PausedApproval };

export function createApprovalHandler(platform: Platform): ApprovalHandler {
  return (async (event: Input): Promise<Outlook | undefined> => {
    if ("detail" in event) await react(platform, event.detail);
    else if (event.step === "park") await park(platform, event.approval, event.token);
    else return settle(platform, event.approval);
    return undefined;
  }) as ApprovalHandler;
}
