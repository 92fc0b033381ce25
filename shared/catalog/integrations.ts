import type { IntegrationDefinition } from "../contract/integrations.js";
import { canonical, digestOf } from "../digest.js";
import type { Stamp } from "../fold.js";
import { conflict } from "../problem.js";
import type { CatalogEvent } from "./events.js";
import { created, refuseTakenName, revise } from "./named.js";
import type { Catalog, Integration } from "./state.js";
import { insert, remove } from "./table.js";

/** Creates the integration where `integrationId` is new. */
export function saveIntegration(
  catalog: Catalog,
  integrationId: string,
  definition: IntegrationDefinition,
): CatalogEvent[] {
  const { name, protocol } = definition;
  refuseTakenName(catalog.integrations, "integration", name, integrationId);
  const blob = canonical(definition);
  const data = { integrationId, name, protocol, digest: digestOf(blob) };
  const before = catalog.integrations.byId.get(integrationId);
  if (before?.digest === data.digest) return [];
  if (before && before.protocol !== protocol) refuseUsed(catalog, before);
  return [{ type: before ? "integration_updated" : "integration_created", data, blobs: [blob] }];
}

export function deleteIntegration(integration: Integration, catalog: Catalog): CatalogEvent[] {
  refuseUsed(catalog, integration);
  return [{ type: "integration_deleted", data: { integrationId: integration.id, name: integration.name } }];
}

function refuseUsed(catalog: Catalog, { id, name }: Integration): void {
  for (const skill of catalog.taskSkills) {
    const versions = [skill.newest, skill.published, ...[...skill.bindings.values()].map(({ pinned }) => pinned)];
    if (versions.some((version) => version?.task?.integrationIds.includes(id))) {
      throw conflict("integration_in_use", `${name} is used by the skill ${skill.slug}. Change or delete that first.`);
    }
  }
}

export function evolveIntegrations({ integrations }: Catalog, event: CatalogEvent, stamp: Stamp): void {
  if (event.type === "integration_created") {
    const { integrationId, ...fields } = event.data;
    insert(integrations, { ...created(integrationId, stamp), ...fields }, fields.name);
  } else if (event.type === "integration_updated") {
    const { integrationId, ...fields } = event.data;
    revise(integrations, integrationId, fields, stamp);
  } else if (event.type === "integration_deleted") {
    remove(integrations, event.data.integrationId, event.data.name);
  }
}
