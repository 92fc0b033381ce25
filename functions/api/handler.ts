import type { Platform } from "../../shared/platform/ports.js";
import { mcpRoutes } from "../mcp/routes.js";
import { type ApiHandler, createRouter } from "./router.js";
import { ROUTES } from "./routes/index.js";

export type { ApiHandler };

/** Every route in one handler. On AWS, MCP has a Lambda of its own. */
export function createApiHandler(platform: Platform): ApiHandler {
  return createRouter(platform, [...ROUTES, ...mcpRoutes]);
}
