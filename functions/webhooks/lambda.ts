import { type Lambda, logged } from "../../shared/platform/aws/invocation.js";
import { awsPlatform } from "../../shared/platform/aws/platform.js";
import { createWebhooksHandler } from "./handler.js";

export const handler: Lambda<never, void> = logged(createWebhooksHandler(awsPlatform()));
