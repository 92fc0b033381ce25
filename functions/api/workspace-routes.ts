import * as z from "zod";
import type { CatalogEvent } from "../../shared/catalog/events.js";
import type { Named } from "../../shared/catalog/named.js";
import type { Scope } from "../../shared/contract/access.js";
import { ItemsQuery, itemsOf } from "../../shared/contract/task-skills.js";
import { notFound } from "../../shared/problem.js";
import type { Workspace } from "../../shared/store/workspace.js";
import { parse } from "./input.js";
import { tablePage } from "./paging.js";
import { type Caller, type Route, route } from "./route.js";
import { type Resource, rowRoutes, titleOf } from "./row-routes.js";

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

interface Stored {
  id: string;
  workspace_id: string;
  version: number;
  created_at: string;
  updated_at: string;
}

/** An integration, a context graph or a service. */
interface WorkspaceResource<T extends Named, Input extends object, View>
  extends Pick<Resource<T, Input, unknown, View>, "noun" | "table" | "remove"> {
  schemas: { input: z.ZodType<Input>; view: z.ZodType<View> };
  /** The row as it would be sent to make it. */
  inputOf(workspace: Workspace, row: T): Promise<Input> | Input;
  save(caller: Caller, id: string, input: Input): CatalogEvent[];
  view(workspace: Workspace, fields: Input & Stored): View;
}

const Change = z
  .looseObject({ clear: z.array(z.string()).optional().describe("Optional fields to remove.") })
  .describe("Any of the fields that create it. Null leaves one as it is.");

const SERVED = ["id", "workspace_id", "version", "created_at", "updated_at", "warnings"];

function changed(before: object, { clear = [], ...given }: z.infer<typeof Change>): object {
  const kept = Object.entries(before).filter(([field]) => !clear.includes(field));
  const changes = Object.entries(given).filter(([field, value]) => value !== null && !SERVED.includes(field));
  return Object.fromEntries([...kept, ...changes]);
}

/** Create, list, read, update and delete, in the shape of the task skills' routes. */
export function resourceRoutes<T extends Named, Input extends object, View>(
  resource: WorkspaceResource<T, Input, View>,
): Route[] {
  const { noun, table, schemas, inputOf, save, remove } = resource;
  const path = `/${noun.replaceAll(" ", "-")}s`;
  const readScopes: Scope[] = ["SKILLS:READ", "TOOLS:WRITE"];
  const view = async (workspace: Workspace, row: T): Promise<View> => {
    const stored: Stored = {
      id: row.id,
      workspace_id: workspace.id,
      version: row.revision,
      created_at: row.createdAt,
      updated_at: row.updatedAt,
    };
    return resource.view(workspace, { ...stored, ...(await inputOf(workspace, row)) });
  };
  const rows: Resource<T, Input, z.infer<typeof Change>, View> = {
    noun,
    table,
    schemas: { create: schemas.input, update: Change, view: schemas.view },
    create: save,
    update: async (caller, row, change) =>
      save(caller, row.id, parse(schemas.input, changed(await inputOf(caller.workspace, row), change), noun)),
    remove,
    view,
  };

  return inWorkspace([
    ...rowRoutes(rows, { path, updateMethod: "PUT", readScopes }),
    route({
      method: "GET",
      path,
      name: `list${titleOf(noun)}s`,
      summary: `List ${noun}s, oldest first`,
      scopes: readScopes,
      query: ItemsQuery,
      statuses: [200],
      answer: itemsOf(schemas.view),
      async handle({ workspace, query: { limit, continuation_token: cursor } }) {
        const all = table(workspace.catalog);
        const { data: items, nextCursor } = await tablePage(all, { limit, cursor }, (row) => view(workspace, row));
        return { body: { items, has_more: nextCursor !== null, continuation_token: nextCursor, total: all.byId.size } };
      },
    }),
  ]);
}
