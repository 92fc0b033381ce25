import { STATUS_CODES } from "node:http";
import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { type JsonObject, ProblemDetails } from "../../shared/contract/common.js";
import type { Route } from "./route.js";
import { ROUTES } from "./routes/index.js";
import { KEYLESS_ROUTES } from "./routes/keyless.js";
import { END_SESSION, SEND_MESSAGE } from "./routes/mcp.js";

type Schemas = Record<string, unknown>;
type Described = Omit<Route, "handle">;

const NOT_JSON: Record<"bytes" | "mcp", JsonObject> = {
  bytes: { "application/octet-stream": {} },
  mcp: { "application/json": {}, "text/event-stream": {} },
};

let document: JsonObject | undefined;

/** OpenAPI 3.1, from the schemas that validate the requests. It is made when first asked for. */
export function openApiDocument(): JsonObject {
  if (document) return document;
  const schemas: Schemas = {};
  const paths: Record<string, JsonObject> = {
    "/v1/health": open("getHealth", "Whether the server is up"),
    "/v1/openapi.json": open("getOpenApi", "This document"),
  };
  for (const route of [...ROUTES, SEND_MESSAGE, END_SESSION]) {
    const path = route.path.replace("{proxy+}", "{path}");
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operation(route, path, schemas) };
  }
  for (const { handle: _, ...route } of KEYLESS_ROUTES) {
    const described = operation({ ...route, scopes: [] }, route.path, schemas);
    const parameters = (described.parameters as JsonObject[]).filter(({ name }) => name !== "Idempotency-Key");
    paths[route.path] = { [route.method.toLowerCase()]: { ...described, parameters, security: [] } };
  }
  document = {
    openapi: "3.1.0",
    info: { title: "Skillgate", version: manifest.version, description: manifest.description },
    paths,
    components: { schemas, securitySchemes: { apiKey: { type: "http", scheme: "bearer" } } },
  };
  return document;
}

function open(operationId: string, summary: string): JsonObject {
  const responses = { 200: { description: "OK", content: { "application/json": { schema: { type: "object" } } } } };
  return { get: { operationId, summary, security: [], responses } };
}

function operation(route: Described, path: string, schemas: Schemas): JsonObject {
  const { body, answer, rawBodies } = route;
  const json = (schema: z.ZodType, io: "input" | "output"): JsonObject => ({ schema: jsonSchema(schema, io, schemas) });
  const content =
    typeof answer === "string" ? NOT_JSON[answer] : answer && { "application/json": json(answer, "output") };
  const raw = Object.fromEntries(Object.keys(rawBodies?.readers ?? {}).map((type) => [type, {}]));
  return {
    operationId: route.name,
    summary: route.summary,
    security: route.scopes.length === 0 ? [{ apiKey: [] }] : route.scopes.map((scope) => ({ apiKey: [scope] })),
    parameters: [...parameters(route, path, schemas), ...rawOptions(route, schemas)],
    requestBody: body && {
      required: !body.safeParse({}).success,
      content: { "application/json": json(body, "input"), ...raw },
    },
    responses: {
      ...Object.fromEntries(route.statuses.map((status) => [status, { description: STATUS_CODES[status], content }])),
      default: { description: "A problem", content: { "application/problem+json": json(ProblemDetails, "output") } },
    },
  };
}

function parameters({ method, query }: Described, path: string, schemas: Schemas): JsonObject[] {
  const text = { type: "string" };
  const { properties = {}, required = [] } = (
    query ? jsonSchema(query, "input", schemas) : {}
  ) as z.core.JSONSchema.ObjectSchema;
  return [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: "path", required: true, schema: text })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
    ...(method === "POST" || method === "PUT" ? [{ name: "Idempotency-Key", in: "header", schema: text }] : []),
  ];
}

function rawOptions({ body, rawBodies }: Described, schemas: Schemas): JsonObject[] {
  return (rawBodies?.options ?? []).map((name) => ({
    name,
    in: "query",
    description: "Only for a body that is not JSON. In JSON, it is a field.",
    // A list is written with commas.
    explode: false,
    schema: jsonSchema((body as z.ZodObject).shape[name], "input", schemas),
  }));
}

/**
 * Converts a zod schema, and adds each named part to `schemas`. A request's version is named with the suffix "Input".
 */
function jsonSchema(schema: z.ZodType, io: "input" | "output", schemas: Schemas): JsonObject {
  const suffix = io === "input" ? "Input" : "";
  // Wrap it, because zod emits a $ref only for schemas below the root.
  const made = z.toJSONSchema(z.object({ root: schema }), { io, override: allowNewFields(io) });
  const text = JSON.stringify(made).replace(/"#\/\$defs\/(\w+)"/g, `"#/components/schemas/$1${suffix}"`);
  const { properties, $defs = {} } = JSON.parse(text) as { properties: { root: JsonObject }; $defs?: Schemas };
  for (const [name, definition] of Object.entries($defs)) schemas[name + suffix] = definition;
  return properties.root;
}

/** A later release may add fields to an answer, so a generated client must not refuse them. */
function allowNewFields(io: "input" | "output"): (context: { jsonSchema: z.core.JSONSchema.BaseSchema }) => void {
  return ({ jsonSchema }) => {
    if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
  };
}
