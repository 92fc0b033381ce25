import type { Screen } from "../model/types.js";
import { integrationOf, misconfigured, type Task } from "./task.js";

/** Loaded on demand, so that the other tiers need none of their libraries. */
export async function openScreen(task: Task): Promise<Screen | undefined> {
  const { execution_tier, browser_auth_integration, desktop_integration } = task.definition;
  if (execution_tier === "browser") {
    const auth = browser_auth_integration ? await integrationOf(task, browser_auth_integration, "rest") : undefined;
    const { openBrowser } = await import("../browser/open.js");
    return openBrowser(task.definition, auth, task);
  }
  if (execution_tier !== "computer_use") return undefined;
  if (desktop_integration === null) throw misconfigured("It names no desktop_integration");
  const desktop = await integrationOf(task, desktop_integration, "desktop");
  const { openDesktop } = await import("../desktop/open.js");
  return openDesktop(desktop, task, task.definition.browser_allowed_domains);
}
