import { afterAll, beforeAll, expect, vi } from "vitest";
import type { z } from "zod";
import { ROUTES } from "../../functions/api/routes/index.js";
import { ProblemDetails } from "../../shared/contract/common.js";
import { eventSchemas } from "../../shared/contract/events.js";
import { type Answer, Api } from "./api.js";

function routeOf(method: string, path: string) {
  const fits = (pattern: string) => new RegExp(`^${pattern.replace("{proxy+}", ".+").replace(/\{\w+\}/g, "[^/]+")}$`);
  const routes = ROUTES.filter((route) => route.method === method);
  return routes.find((route) => route.path === path) ?? routes.find((route) => fits(route.path).test(path));
}

/** Parsing drops what a schema does not declare, so this also finds a field that is served but not described. */
function expectShape(schema: z.ZodType, value: unknown, what: string) {
  expect(schema.parse(value), what).toEqual(value);
}

function check(method: string, path: string, { status, headers, body }: Answer) {
  const what = `${method} ${path}`;
  if (status >= 400) {
    expect(headers.get("content-type"), what).toBe("application/problem+json");
    expectShape(ProblemDetails, body, what);
    return expect(body.status, what).toBe(status);
  }
  const route = routeOf(method, path);
  if (!route) return;
  expect(route.statuses, what).toContain(status);
  if (route.answer === undefined) expect(body, what).toHaveLength(0);
  else if (route.answer !== "bytes") expectShape(route.answer, body, what);
  if (!path.endsWith("/events")) return;
  for (const { type, data } of body.data) expectShape(eventSchemas[type as keyof typeof eventSchemas], data, type);
}

/** Checks every answer that this file's tests get against its route's schema, and every event against its own. */
export function checkAnswers() {
  const { send } = Api.prototype;
  beforeAll(() => {
    vi.spyOn(Api.prototype, "send").mockImplementation(async function (this: Api, method, path, ...rest) {
      const answer = await send.call(this, method, path, ...rest);
      check(method, path.split("?")[0]!, answer);
      return answer;
    });
  });
  afterAll(() => vi.mocked(Api.prototype.send).mockRestore());
}

/** `409 slug_taken` for a problem, and the status alone otherwise. */
export async function outcome(request: Answer | Promise<Answer>) {
  const { status, body } = await request;
  return status >= 400 ? `${status} ${body.code}` : `${status}`;
}

/** Every entry of a list, page by page. */
export async function listAll(api: Api, path: string, limit = 200) {
  const entries: any[] = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await api.get(`${path}${path.includes("?") ? "&" : "?"}limit=${limit}&cursor=${cursor}`);
    entries.push(...page.data);
    cursor = page.nextCursor;
  }
  return entries;
}

export const times = <T>(count: number, make: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));
