import { deleteIntegration, saveIntegration } from "../../../shared/catalog/integrations.js";
import type { Warning } from "../../../shared/contract/common.js";
import { Integration, IntegrationDefinition } from "../../../shared/contract/integrations.js";
import { checkIntegration } from "../../../shared/operations/task-checks.js";
import type { Config } from "../../../shared/platform/ports.js";
import type { Route } from "../route.js";
import { resourceRoutes } from "../workspace-routes.js";

function warningsFor(definition: IntegrationDefinition, { environment = process.env }: Config): Warning[] {
  if (definition.protocol !== "desktop" || definition.transport !== "rdp" || !environment.AWS_LAMBDA_FUNCTION_NAME)
    return [];
  return [
    {
      code: "transport_unavailable",
      message: "RDP needs FreeRDP, which cannot run on Lambda. Use vnc, or the embedded host.",
    },
  ];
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
  view: ({ platform }, fields) => ({ ...fields, warnings: warningsFor(fields, platform.config) }),
});
