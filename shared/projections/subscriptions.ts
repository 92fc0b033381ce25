import type { LedgerEvent } from "../contract/events.js";
import type { RowChange } from "./projection.js";

/** Lets the relay tell whom to wake without folding the catalog. */
export const SUBSCRIPTION_LIST = "subscriptions";

export interface SubscriptionRow {
  subscriptionId: string;
  changedIn: number;
}

export function projectSubscriptions(event: LedgerEvent): RowChange[] {
  if (!("subscriptionId" in event.data)) return [];
  const { subscriptionId } = event.data;
  const value: SubscriptionRow = { subscriptionId, changedIn: event.catalogVersion };
  return [
    { list: SUBSCRIPTION_LIST, sort: subscriptionId, value: event.type === "subscription_deleted" ? null : value },
  ];
}
