import type { Named } from "../../shared/catalog/named.js";
import { byName } from "../../shared/catalog/table.js";
import { NameQuery } from "../../shared/contract/capabilities.js";
import { pageOf } from "../../shared/contract/common.js";
import { tablePage } from "./paging.js";
import { type Route, route } from "./route.js";
import { type Resource, rowRoutes, titleOf } from "./row-routes.js";

/** The routes of an agent, a tool or a flow. */
export function namedRoutes<T extends Named, Create, Update, View>(
  resource: Resource<T, Create, Update, View>,
): Route[] {
  const { noun, table, schemas } = resource;
  const path = `/v1/${noun}s`;
  return [
    ...rowRoutes(resource, { path, updateMethod: "PATCH", readScopes: ["SKILLS:READ"] }),
    route({
      method: "GET",
      path,
      name: `list${titleOf(noun)}s`,
      summary: `List ${noun}s, oldest first`,
      scopes: ["SKILLS:READ"],
      query: NameQuery,
      statuses: [200],
      answer: pageOf(schemas.view),
      async handle({ workspace, query }) {
        const view = (row: T): Promise<View> => resource.view(workspace, row);
        if (query.name === undefined) return { body: await tablePage(table(workspace.catalog), query, view) };
        const row = byName(table(workspace.catalog), query.name);
        return { body: { data: row ? [await view(row)] : [], nextCursor: null } };
      },
    }),
  ];
}

/** A definition with a PATCH applied: a field that is given replaces the old one, and null removes it. */
export function patched(definition: object, changes: object): object {
  return Object.fromEntries(Object.entries({ ...definition, ...changes }).filter(([, value]) => value !== null));
}
