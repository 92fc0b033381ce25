import type { Settings, UpdateSettings } from "../contract/access.js";
import { canonical } from "../digest.js";
import type { CatalogEvent } from "./events.js";
import { keyCreated, type NewKey } from "./keys.js";
import { type Catalog, DEFAULT_SETTINGS } from "./state.js";

/** Does nothing where the workspace exists, so that a start-up or a bootstrap can be repeated. */
export function createWorkspace(catalog: Catalog, name: string, firstKey: NewKey): CatalogEvent[] {
  if (catalog.name !== null) return [];
  return [{ type: "workspace_created", data: { name, settings: DEFAULT_SETTINGS } }, keyCreated(firstKey)];
}

export function changeSettings(catalog: Catalog, changes: UpdateSettings): CatalogEvent[] {
  const settings: Settings = { ...catalog.settings, ...changes };
  if (canonical(settings) === canonical(catalog.settings)) return [];
  return [{ type: "settings_changed", data: { settings } }];
}

export function evolveWorkspace(catalog: Catalog, event: CatalogEvent): void {
  if (event.type === "workspace_created") catalog.name = event.data.name;
  if (event.type === "workspace_created" || event.type === "settings_changed") catalog.settings = event.data.settings;
}
