import { deleteContextGraph, saveContextGraph, statesIn } from "../../../shared/catalog/context-graphs.js";
import { known } from "../../../shared/catalog/table.js";
import { requireToolsScope } from "../../../shared/catalog/task-skills.js";
import { ContextGraph, CreateContextGraph } from "../../../shared/contract/integrations.js";
import type { Route } from "../route.js";
import { resourceRoutes } from "../workspace-routes.js";

export const contextGraphRoutes: Route[] = resourceRoutes({
  noun: "context graph",
  table: (catalog) => catalog.contextGraphs,
  schemas: { input: CreateContextGraph, view: ContextGraph },
  inputOf: ({ catalog }, graph) => ({
    name: graph.name,
    states: statesIn(graph).map(({ name, skillIds }) => ({
      name,
      skills: skillIds.map((id) => known(catalog.skills, id).slug),
    })),
  }),
  save: ({ workspace, key }, id, input) =>
    saveContextGraph(workspace.catalog, id, input, (skill) => requireToolsScope(key, skill.published)),
  remove: deleteContextGraph,
  view: (_, fields) => fields,
});
