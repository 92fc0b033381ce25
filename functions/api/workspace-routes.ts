import * as z from "zod";
import type { CatalogEvent } from "../../shared/catalog/events.js";
import type { Named } from "../../shared/catalog/named.js";
import { type Catalog, required } from "../../shared/catalog/state.js";
import { slice, type Table } from "../../shared/catalog/table.js";
import { ItemsQuery, itemsOf } from "../../shared/contract/task-skills.js";
import { notFound } from "../../shared/problem.js";
import { newId } from "../../shared/store/ids.js";
import type { Workspace } from "../../shared/store/workspace.js";
import { parse } from "./input.js";
import { encodeCursor, placeOf } from "./paging.js";
import { etag, refuseStale } from "./preconditions.js";
import { madeId } from "./references.js";
import { type Caller, type Reply, type Route, route } from "./route.js";

/** Routes under `/v1/{workspace_id}`, which must be the key's own. */
export function inWorkspace(routes: Route[]): Route[] {
  return routes.map((inner) => ({
    ...inner,
    path: `/v1/{workspace_id}${inner.path}`,
    async handle(request) {
      const { workspace_id } = request.params as { workspace_id: string };
      if (workspace_id !== request.workspace.id) throw notFound("workspace", workspace_id);
      return inner.handle(request);
    },
  }));
}

export interface Stored {
  id: string;
  workspace_id: string;
  version: number;
  created_at: string;
  updated_at: string;
}

/** An integration, a context graph or a service. */
export interface WorkspaceResource<T extends Named, Input extends object, View> {
  /** In lower case, with spaces. It gives the path, the id's prefix and the id's field in events. */
  noun: string;
  table(catalog: Catalog): Table<T>;
  schemas: { input: z.ZodType<Input>; view: z.ZodType<View> };
  /** The row as it would be sent to make it. */
  inputOf(workspace: Workspace, row: T): Promise<Input> | Input;
  save(caller: Caller, id: string, input: Input): CatalogEvent[];
  remove(row: T, catalog: Catalog): CatalogEvent[];
  view(workspace: Workspace, fields: Input & Stored): View;
}

const Change = z
  .looseObject({ clear: z.array(z.string()).optional().describe("Optional fields to remove.") })
  .describe("Any of the fields that create it. Null leaves one as it is.");

const SERVED = ["id", "workspace_id", "version", "created_at", "updated_at", "warnings"];

/** Create, list, read, update and delete, in the shape of the task skills' routes. */
export function resourceRoutes<T extends Named, Input extends object, View>(
  resource: WorkspaceResource<T, Input, View>,
): Route[] {
  const { noun, table, schemas } = resource;
  const camel = noun.replace(/ (.)/g, (_, first: string) => first.toUpperCase());
  const title = camel.replace(/^./, (first) => first.toUpperCase());
  const path = `/${noun.replaceAll(" ", "-")}s`;
  const one = `${path}/{id}` as "/things/{id}";
  const rowOf = (workspace: Workspace, reference: string): T => required(table(workspace.catalog), noun, reference);
  const view = async (workspace: Workspace, row: T): Promise<View> => {
    const stored: Stored = {
      id: row.id,
      workspace_id: workspace.id,
      version: row.revision,
      created_at: row.createdAt,
      updated_at: row.updatedAt,
    };
    return resource.view(workspace, { ...stored, ...(await resource.inputOf(workspace, row)) });
  };
  const reply = async (workspace: Workspace, row: T): Promise<Reply<View>> => ({
    headers: etag(row.revision),
    body: await view(workspace, row),
  });

  return inWorkspace([
    route({
      method: "POST",
      path,
      name: `create${title}`,
      summary: `Save a new ${noun}`,
      scopes: ["TOOLS:WRITE"],
      body: schemas.input,
      statuses: [201],
      answer: schemas.view,
      async handle(request) {
        const { workspace, author, body } = request;
        const outcome = await workspace.changeCatalog(author, () =>
          resource.save(request, newId(noun.replace(/.* /, "")), body),
        );
        return reply(workspace, rowOf(workspace, madeId(outcome, `${camel}Id`)));
      },
    }),
    route({
      method: "GET",
      path,
      name: `list${title}s`,
      summary: `List ${noun}s, oldest first`,
      scopes: ["SKILLS:READ", "TOOLS:WRITE"],
      query: ItemsQuery,
      statuses: [200],
      answer: itemsOf(schemas.view),
      async handle({ workspace, query: { limit, continuation_token: cursor } }) {
        const all = table(workspace.catalog);
        const { rows, next } = slice(all, placeOf({ limit, cursor }), limit, () => true);
        const items = await Promise.all(rows.map((row) => view(workspace, row)));
        return {
          body: { items, has_more: next !== null, continuation_token: encodeCursor(next), total: all.byId.size },
        };
      },
    }),
    route({
      method: "GET",
      path: one,
      name: `get${title}`,
      summary: `Read one ${noun}`,
      scopes: ["SKILLS:READ", "TOOLS:WRITE"],
      statuses: [200],
      answer: schemas.view,
      handle: async ({ workspace, params }) => reply(workspace, rowOf(workspace, params.id)),
    }),
    route({
      method: "PUT",
      path: one,
      name: `update${title}`,
      summary: `Change the given fields of one ${noun}`,
      scopes: ["TOOLS:WRITE"],
      body: Change,
      statuses: [200],
      answer: schemas.view,
      async handle(request) {
        const { workspace, author, params, body } = request;
        const found = rowOf(workspace, params.id);
        const { clear = [], ...given } = body;
        const changes = Object.entries(given).filter(([field, value]) => value !== null && !SERVED.includes(field));
        await workspace.changeCatalog(author, async () => {
          const row = rowOf(workspace, found.id);
          refuseStale(request, row.revision);
          const kept = Object.entries(await resource.inputOf(workspace, row)).filter(
            ([field]) => !clear.includes(field),
          );
          return resource.save(request, row.id, parse(schemas.input, Object.fromEntries([...kept, ...changes]), noun));
        });
        return reply(workspace, found);
      },
    }),
    route({
      method: "DELETE",
      path: one,
      name: `delete${title}`,
      summary: `Delete one ${noun} that nothing uses`,
      scopes: ["TOOLS:WRITE"],
      statuses: [204],
      async handle(request) {
        await request.workspace.changeCatalog(request.author, (catalog) => {
          const row = rowOf(request.workspace, request.params.id);
          refuseStale(request, row.revision);
          return resource.remove(row, catalog);
        });
        return {};
      },
    }),
  ]);
}
