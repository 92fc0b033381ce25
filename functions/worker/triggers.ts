import type { EventType } from "../../shared/contract/events.js";

/** The events that the worker subscribes to, on either host. */
export const WORKER_TRIGGERS: EventType[] = ["call_queued", "call_requeued"];
