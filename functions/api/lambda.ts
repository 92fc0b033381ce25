import { logged } from "../../shared/platform/aws/invocation.js";
import { awsPlatform } from "../../shared/platform/aws/platform.js";
import { type ApiHandler, createApiHandler } from "./handler.js";

export const handler: ApiHandler = logged(createApiHandler(awsPlatform()));
