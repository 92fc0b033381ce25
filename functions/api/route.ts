import type * as z from "zod";
import type { Scope } from "../../shared/contract/access.js";
import type { Warning } from "../../shared/contract/common.js";
import type { Key } from "../../shared/features/identity/state.js";
import type { Platform } from "../../shared/platform/ports.js";
import type { Author, Workspace } from "../../shared/store/workspace.js";

/** The names in braces. `{proxy+}` takes the rest of the path. */
type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name extends "proxy+" ? "proxy" : Name, string> & ParamsOf<Rest>
  : unknown;

/** Who is asking, and where. */
export interface Caller {
  workspace: Workspace;
  key: Key;
  author: Author;
  /** Names in lower case. */
  headers: Record<string, string | undefined>;
  /** The scheme and host at which the caller reached the API. */
  origin: string;
}

export interface Request<Params = Record<string, string>, Query = unknown, Body = unknown> extends Caller {
  params: Params;
  query: Query;
  body: Body;
}

export interface Reply<Body = unknown> {
  /** Set only if it differs from the first of the route's `statuses`. */
  status?: number;
  body?: Body;
  /** In place of a JSON body. */
  bytes?: Uint8Array;
  /** A body that is already serialised. The route must set its content type in `headers`. */
  text?: string;
  headers?: Record<string, string>;
  /** Secret fields of the body, such as a new key. They are never stored, so an idempotent retry does not get them. */
  shownOnce?: Partial<Body>;
  /** Set if the body holds a run's payloads, so that the copy stored for retries is erased with that run. */
  runId?: string;
}

/** Converts a non-JSON body to the fields of the route's schema. `warnings` are passed on without validation. */
type RawBody = (
  bytes: Buffer,
  query: Record<string, string | undefined>,
) => Promise<{ fields: object; warnings?: Warning[] }>;

export interface RawBodies {
  /** By media type. */
  readers: Record<string, RawBody>;
  /** The fields of the route's schema that such a request gives in its query. */
  options: string[];
}

export interface Route<Path extends string = string, Query = unknown, Body = unknown, Answer = unknown> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: Path;
  /** OpenAPI's operationId. */
  name: string;
  summary: string;
  /** The key needs any one of these. If the list is empty, any valid key will do. */
  scopes: Scope[];
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  rawBodies?: RawBodies;
  /** The usual status first, then the others that carry the same answer. */
  statuses: [number, ...number[]];
  answer?: z.ZodType<Answer> | "bytes" | "mcp";
  /** The response is not stored for idempotent retries, because a retry must see the current state. */
  skipsAnswerCache?: boolean;
  /** Runs before authentication, and throws to refuse the request. */
  admit?(platform: Platform, headers: Caller["headers"]): void;
  handle(request: Request<ParamsOf<Path>, Query, Body>): Promise<Reply<NoInfer<Answer>>>;
}

/** Ties a handler's types to its schemas, which also validate the request and make the OpenAPI document. */
export function route<Path extends string, Query, Body, Answer>(definition: Route<Path, Query, Body, Answer>): Route {
  return definition as Route;
}

export interface KeylessRequest<Params = Record<string, string>, Query = unknown, Body = unknown> {
  platform: Platform;
  params: Params;
  query: Query;
  /** As it was sent, without the `?`. */
  rawQuery: string;
  body: Body;
  origin: string;
}

/** A route that needs no key. Without a key there is no idempotency key either, so no answer is kept for a repeat. */
export interface KeylessRoute<Path extends string = string, Query = unknown, Body = unknown, Answer = unknown>
  extends Pick<
    Route<Path, Query, Body, Answer>,
    "method" | "path" | "name" | "summary" | "query" | "body" | "statuses" | "answer"
  > {
  handle(request: KeylessRequest<ParamsOf<Path>, Query, Body>): Promise<Reply<NoInfer<Answer>>>;
}

/** It is a GET that answers 200, unless the definition says otherwise. */
export function keylessRoute<Path extends string, Query, Body, Answer>(
  definition: Omit<KeylessRoute<Path, Query, Body, Answer>, "method" | "statuses"> &
    Partial<Pick<Route, "method" | "statuses">>,
): KeylessRoute {
  return { method: "GET", statuses: [200], ...definition } as KeylessRoute;
}
