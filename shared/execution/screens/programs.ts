import which from "which";
import type { Surroundings } from "../job.js";

export type Settings = Record<string, string | undefined>;

export function settingsOf({ platform }: Pick<Surroundings, "platform">): Settings {
  return platform.config.environment ?? process.env;
}

export function searchPath(settings: Settings): string {
  return settings.PATH ?? process.env.PATH ?? "";
}

/** The first of these names or paths that can be run. */
export function findProgram(names: string[], settings: Settings): string | undefined {
  const path = searchPath(settings) || "/nonexistent";
  return names.map((name) => which.sync(name, { path, nothrow: true })).find((found) => found !== null);
}
