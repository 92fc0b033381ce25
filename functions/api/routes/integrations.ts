import { deleteIntegration, saveIntegration } from "../../../shared/catalog/integrations.js";
import type { Warning } from "../../../shared/contract/common.js";
import { Integration, IntegrationDefinition } from "../../../shared/contract/integrations.js";
import { environmentOf } from "../../../shared/execution/environment.js";
import { transportLack } from "../../../shared/execution/screens/lack.js";
import { checkIntegration } from "../../../shared/operations/integration-checks.js";
import type { Platform } from "../../../shared/platform/ports.js";
import type { Route } from "../route.js";
import { resourceRoutes } from "../workspace-routes.js";

function warningsFor(definition: IntegrationDefinition, platform: Platform): Warning[] {
  const lack =
    definition.protocol === "desktop" ? transportLack(definition.transport, environmentOf(platform)) : undefined;
  return lack === undefined ? [] : [{ code: "transport_unavailable", message: lack }];
}

export const integrationRoutes: Route[] = resourceRoutes({
  noun: "integration",
  table: (catalog) => catalog.integrations,
  schemas: { input: IntegrationDefinition, view: Integration },
  inputOf: (workspace, { digest }) => workspace.json<IntegrationDefinition>(digest),
  save({ workspace }, id, definition) {
    checkIntegration(definition);
    return saveIntegration(workspace.catalog, id, definition);
  },
  remove: deleteIntegration,
  view: ({ platform }, fields) => ({ ...fields, warnings: warningsFor(fields, platform) }),
});
