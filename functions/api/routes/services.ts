import { deleteService, saveService } from "../../../shared/catalog/services.js";
import { CreateService, Service } from "../../../shared/contract/integrations.js";
import type { Route } from "../route.js";
import { resourceRoutes } from "../workspace-routes.js";

export const serviceRoutes: Route[] = resourceRoutes({
  noun: "service",
  table: (catalog) => catalog.services,
  schemas: { input: CreateService, view: Service },
  inputOf: (_, { name, agentId, contextGraphId }) => ({ name, agent_id: agentId, context_graph_id: contextGraphId }),
  save: ({ workspace }, id, input) => saveService(workspace.catalog, id, input),
  remove: deleteService,
  view: (_, fields) => fields,
});
