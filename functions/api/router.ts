import middy, { type MiddlewareObj } from "@middy/core";
import httpRouter, { type Route as RouterEntry } from "@middy/http-router";
import type { APIGatewayProxyEventV2 } from "aws-lambda";
import { putValuesBack } from "../../shared/contract/path-values.js";
import type { Platform } from "../../shared/platform/ports.js";
import { dispatch, dispatchKeyless } from "./dispatch.js";
import { openApiDocument } from "./openapi.js";
import { replySize } from "./reply-size.js";
import { problemResponse, type Response, responseOf } from "./responses.js";
import type { Route } from "./route.js";
import { KEYLESS_ROUTES } from "./routes/keyless.js";
import type { TracedContext } from "./trace.js";
import { unroutedProblem, WrongMethod } from "./unrouted.js";

export type ApiHandler = (event: APIGatewayProxyEventV2, context: TracedContext) => Promise<Response>;
type Middleware = MiddlewareObj<APIGatewayProxyEventV2, Response>;
type Entry = RouterEntry<APIGatewayProxyEventV2, Response>;

/** Answers these routes, and those that need no key. */
export function createRouter(platform: Platform, routes: Route[]): ApiHandler {
  const entries: Entry[] = [
    { method: "GET", path: "/v1/health", handler: async () => responseOf(200, { body: { status: "ok" } }) },
    { method: "HEAD", path: "/v1/health", handler: async () => responseOf(200, {}) },
    { method: "GET", path: "/v1/openapi.json", handler: async () => responseOf(200, { body: openApiDocument() }) },
    ...KEYLESS_ROUTES.map(
      (route): Entry => ({
        method: route.method,
        path: route.path,
        handler: (event: APIGatewayProxyEventV2) => dispatchKeyless(platform, route, event),
      }),
    ),
    ...routes.map(
      (route): Entry => ({
        method: route.method,
        path: route.path,
        handler: (event: APIGatewayProxyEventV2, { trace }: TracedContext) => dispatch(platform, route, event, trace),
      }),
    ),
  ];
  // MCP has a route whose only answer is 405. The Allow header must not list that method.
  const refusing = routes.filter(({ statuses }) => statuses[0] === 405);
  const problemOf = unroutedProblem(
    entries.filter((entry) => !refusing.some(({ method, path }) => method === entry.method && path === entry.path)),
  );
  const notFoundResponse = (request: { method: string; path: string }): never => {
    throw problemOf(request);
  };
  // No early timeout: a request that middy gave up on would go on writing after its reply.
  return middy<APIGatewayProxyEventV2, Response>({ timeoutEarlyInMillis: 0 })
    .use([encodedPath, requestId, problems, replySize])
    .handler(httpRouter({ routes: entries.map(namingItsRoute), notFoundResponse }));
}

function namingItsRoute({ method, path, handler }: Entry): Entry {
  return {
    method,
    path,
    handler(event: APIGatewayProxyEventV2, context: TracedContext): Promise<Response> {
      if (context.trace) context.trace.route = path;
      return (handler as ApiHandler)(event, context);
    },
  };
}

/** Route on the raw path, so that a callId with an escaped `/` stays one segment. */
const encodedPath: Middleware = {
  before({ event }): void {
    event.requestContext.http.path = putValuesBack(event.rawPath, event.queryStringParameters ?? {});
    // Drop the parameters that API Gateway's own route set.
    event.pathParameters = undefined;
  },
};

function addRequestId({ event, response }: { event: APIGatewayProxyEventV2; response: Response | null }): void {
  if (response?.headers) response.headers["x-request-id"] = event.requestContext.requestId;
}

const requestId: Middleware = { after: addRequestId, onError: addRequestId };

const problems: Middleware = {
  onError(request): void {
    request.response = problemResponse(request.error, request.event.requestContext.requestId);
    if (request.error instanceof WrongMethod)
      request.response.headers = { ...request.response.headers, allow: request.error.allow };
  },
};
