import { ignoringReplays, type Lambda, logged } from "../../shared/platform/aws/invocation.js";
import { awsPlatform } from "../../shared/platform/aws/platform.js";
import { createApprovalHandler } from "./handler.js";

/** Both the bus and the state machine's steps invoke it. */
export const handler: Lambda<never, unknown> = logged(ignoringReplays(createApprovalHandler(awsPlatform())));
