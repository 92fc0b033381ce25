import type { Config } from "../platform/ports.js";

/** The variables that configure models, browsers and desktops. */
export function environmentOf({ config }: { config: Config }): Record<string, string | undefined> {
  return config.environment ?? process.env;
}
