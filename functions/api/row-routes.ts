import type * as z from "zod";
import type { CatalogEvent } from "../../shared/catalog/events.js";
import type { Named } from "../../shared/catalog/named.js";
import { type Catalog, required } from "../../shared/catalog/state.js";
import type { Table } from "../../shared/catalog/table.js";
import type { Scope } from "../../shared/contract/access.js";
import { newId } from "../../shared/store/ids.js";
import type { Workspace } from "../../shared/store/workspace.js";
import { etag, refuseStale } from "./preconditions.js";
import { madeId } from "./references.js";
import { type Caller, type Reply, type Route, route } from "./route.js";

/** Something with a name that `TOOLS:WRITE` manages, such as a tool or a service. */
export interface Resource<T extends Named, Create, Update, View> {
  /** In the singular, in lower case, with spaces. It gives the id's prefix and the id's field in events. */
  noun: string;
  table(catalog: Catalog): Table<T>;
  schemas: { create: z.ZodType<Create>; update: z.ZodType<Update>; view: z.ZodType<View> };
  create(caller: Caller, id: string, input: Create): CatalogEvent[];
  update(caller: Caller, row: T, input: Update): Promise<CatalogEvent[]>;
  /** It is asked again until the row is gone. */
  remove(row: T, catalog: Catalog): CatalogEvent[];
  view(workspace: Workspace, row: T): Promise<View>;
}

interface Style {
  path: string;
  updateMethod: "PATCH" | "PUT";
  readScopes: Scope[];
}

/** "context graph" as `ContextGraph`, for operation ids. */
export function titleOf(noun: string): string {
  return noun.replace(/(?:^| )(.)/g, (_, first: string) => first.toUpperCase());
}

/** Create, read, update and delete, with the row's revision as its ETag. */
export function rowRoutes<T extends Named, Create, Update, View>(
  resource: Resource<T, Create, Update, View>,
  { path, updateMethod, readScopes }: Style,
): Route[] {
  const { noun, table, schemas } = resource;
  const title = titleOf(noun);
  const idField = `${title.replace(/^./, (first) => first.toLowerCase())}Id`;
  const one = `${path}/{id}` as "/things/{id}";
  const rowOf = (workspace: Workspace, reference: string): T => required(table(workspace.catalog), noun, reference);
  const reply = async (workspace: Workspace, row: T): Promise<Reply<View>> => ({
    headers: etag(row.revision),
    body: await resource.view(workspace, row),
  });
  const change = (
    request: Caller,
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
      async handle(request) {
        const { workspace, author, body } = request;
        const id = newId(noun.replace(/.* /, ""));
        const outcome = await workspace.changeCatalog(author, () => resource.create(request, id, body));
        return reply(workspace, rowOf(workspace, madeId(outcome, idField)));
      },
    }),
    route({
      method: "GET",
      path: one,
      name: `get${title}`,
      summary: `Read one ${noun}`,
      scopes: readScopes,
      statuses: [200],
      answer: schemas.view,
      handle: async ({ workspace, params }) => reply(workspace, rowOf(workspace, params.id)),
    }),
    route({
      method: updateMethod,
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
        await change(request, found.id, (row) => resource.update(request, row, body));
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
