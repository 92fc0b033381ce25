import type { CatalogEvent } from "./events.js";
import type { Catalog } from "./state.js";

export function evolveSigning({ rotations }: Catalog, event: CatalogEvent): void {
  if (event.type === "signing_key_rotated") rotations.push(event.data);
}
