import type { Stamp } from "../fold.js";
import type { CatalogEvent } from "./events.js";
import type { Catalog } from "./state.js";
import { insert, remove } from "./table.js";

export function evolveSecrets({ secrets }: Catalog, event: CatalogEvent, stamp: Stamp): void {
  if (event.type === "secret_set") {
    const secret = { id: event.data.name, allowedHosts: event.data.allowedHosts, updatedAt: stamp.at };
    if (secrets.byId.has(secret.id)) secrets.byId.set(secret.id, secret);
    else insert(secrets, secret);
  } else if (event.type === "secret_deleted") {
    remove(secrets, event.data.name);
    // A name can come back, unlike an id, and must not then be listed twice.
    secrets.order[secrets.order.lastIndexOf(event.data.name)] = "";
  }
}
