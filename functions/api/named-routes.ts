import type * as z from "zod";
import type { CatalogEvent } from "../../shared/catalog/events.js";
import type { Named } from "../../shared/catalog/named.js";
import { type Catalog, required } from "../../shared/catalog/state.js";
import { byName, type Table } from "../../shared/catalog/table.js";
import { NameQuery } from "../../shared/contract/capabilities.js";
import { pageOf } from "../../shared/contract/common.js";
import { newId } from "../../shared/store/ids.js";
import type { Workspace } from "../../shared/store/workspace.js";
import { tablePage } from "./paging.js";
import { etag, refuseStale } from "./preconditions.js";
import { madeId } from "./references.js";
import { type Reply, type Request, type Route, route } from "./route.js";

/** Something with a name that `TOOLS:WRITE` manages: an agent, a tool, a flow. */
export interface NamedResource<T extends Named, Create, Update, View> {
  /** In the singular, in lower case. It gives the path, the id's prefix and the id's field in events. */
  noun: string;
  table(catalog: Catalog): Table<T>;
  schemas: { create: z.ZodType<Create>; update: z.ZodType<Update>; view: z.ZodType<View> };
  create(workspace: Workspace, id: string, input: Create): CatalogEvent[];
  update(workspace: Workspace, row: T, input: Update): Promise<CatalogEvent[]>;
  /** It is asked again until the row is gone. */
  remove(row: T, catalog: Catalog): CatalogEvent[];
  view(workspace: Workspace, row: T): Promise<View>;
}

/** Create, list, read, update and delete. */
export function namedRoutes<T extends Named, Create, Update, View>(
  resource: NamedResource<T, Create, Update, View>,
): Route[] {
  const { noun, table, schemas } = resource;
  const title = noun.replace(/^./, (first) => first.toUpperCase());
  const path = `/v1/${noun}s` as const;
  const one = `/v1/${noun}s/{id}` as "/v1/things/{id}";
  const rowOf = (workspace: Workspace, reference: string): T => required(table(workspace.catalog), noun, reference);
  const reply = async (workspace: Workspace, row: T): Promise<Reply<View>> => ({
    headers: etag(row.revision),
    body: await resource.view(workspace, row),
  });
  const change = (
    request: Request<unknown>,
    id: string,
    decide: (row: T) => CatalogEvent[] | Promise<CatalogEvent[]>,
  ): Promise<unknown> =>
    request.workspace.changeCatalog(request.author, () => {
      const row = rowOf(request.workspace, id);
      refuseStale(request, row.revision);
      return decide(row);
    });

  return [
    route({
      method: "POST",
      path,
      name: `create${title}`,
      summary: `Save a new ${noun}`,
      scopes: ["TOOLS:WRITE"],
      body: schemas.create,
      statuses: [201],
      answer: schemas.view,
      async handle({ workspace, author, body }) {
        const outcome = await workspace.changeCatalog(author, () => resource.create(workspace, newId(noun), body));
        return reply(workspace, rowOf(workspace, madeId(outcome, `${noun}Id`)));
      },
    }),
    route({
      method: "GET",
      path,
      name: `list${title}s`,
      summary: `List ${noun}s, oldest first`,
      scopes: ["SKILLS:READ"],
      query: NameQuery,
      statuses: [200],
      answer: pageOf(schemas.view),
      async handle({ workspace, query }) {
        const view = (row: T): Promise<View> => resource.view(workspace, row);
        if (query.name === undefined)
          return { body: await tablePage(table(workspace.catalog), query, () => true, view) };
        const row = byName(table(workspace.catalog), query.name);
        return { body: { data: row ? [await view(row)] : [], nextCursor: null } };
      },
    }),
    route({
      method: "GET",
      path: one,
      name: `get${title}`,
      summary: `Read one ${noun}`,
      scopes: ["SKILLS:READ"],
      statuses: [200],
      answer: schemas.view,
      handle: async ({ workspace, params }) => reply(workspace, rowOf(workspace, params.id)),
    }),
    route({
      method: "PATCH",
      path: one,
      name: `update${title}`,
      summary: `Change the given fields of one ${noun}`,
      scopes: ["TOOLS:WRITE"],
      body: schemas.update,
      statuses: [200],
      answer: schemas.view,
      async handle(request) {
        const { workspace, params, body } = request;
        const found = rowOf(workspace, params.id);
        await change(request, found.id, (row) => resource.update(workspace, row, body));
        return reply(workspace, found);
      },
    }),
    route({
      method: "DELETE",
      path: one,
      name: `delete${title}`,
      summary: `Delete one ${noun}`,
      scopes: ["TOOLS:WRITE"],
      statuses: [204],
      async handle(request) {
        const { id } = rowOf(request.workspace, request.params.id);
        do await change(request, id, (row) => resource.remove(row, request.workspace.catalog));
        while (table(request.workspace.catalog).byId.has(id));
        return {};
      },
    }),
  ];
}

/** A definition with a PATCH applied: a field that is given replaces the old one, and null removes it. */
export function patched(definition: object, changes: object): object {
  return Object.fromEntries(Object.entries({ ...definition, ...changes }).filter(([, value]) => value !== null));
}
