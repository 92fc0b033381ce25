import type { APIGatewayProxyEventV2 } from "aws-lambda";
import type * as z from "zod";
import { LIMITS } from "../../shared/kernel/limits.js";
import { cut, type Fault, invalid, overLimit, Problem, quote } from "../../shared/kernel/problem.js";
import { storageFault } from "../../shared/kernel/storable.js";
import { holdsTooManyValues } from "../../shared/kernel/value-count.js";
import type { Route } from "./route.js";

type Inputs = Pick<Route, "query" | "body" | "rawBodies">;

const FAULTS_NAMED = 10;
/** Fields that hold the caller's own JSON. No route's schema looks inside them, so their values are not counted. `runs` is SARIF's. */
const UNINSPECTED = new Set(["arguments", "output", "error", "context", "input", "static_tool_mocks", "runs"]);
const utf8 = new TextDecoder("utf-8", { fatal: true });

export function bodyTooLarge(): Problem {
  return overLimit("A request body is at most 4 MiB. Upload a large skill's files first, with POST /v1/uploads.");
}

export function bytesOf({ body = "", isBase64Encoded }: APIGatewayProxyEventV2): Buffer {
  const bytes = Buffer.from(body, isBase64Encoded ? "base64" : "utf8");
  if (bytes.length > LIMITS.requestBytes) throw bodyTooLarge();
  return bytes;
}

export function paramsOf(event: APIGatewayProxyEventV2): Record<string, string> {
  try {
    const entries = Object.entries(event.pathParameters ?? {});
    return Object.fromEntries(entries.map(([name, value = ""]) => [name, decodeURIComponent(value)]));
  } catch {
    throw invalid("The path has a % that does not begin valid UTF-8. Escape it as %25.");
  }
}

export function queryOf(route: Inputs, { queryStringParameters = {} }: APIGatewayProxyEventV2): unknown {
  if (!route.query) return undefined;
  // A form with a field left blank sends `name=`.
  const given = Object.entries(queryStringParameters).filter(([, value]) => value !== "");
  for (const [name] of given) refuseMisspelt(name, (route.query as z.ZodObject).shape);
  return parse(route.query, Object.fromEntries(given), "query");
}

/** The API has routes in camelCase and in snake_case, and a filter in the wrong one would silently match everything. */
function refuseMisspelt(name: string, known: object): void {
  if (Object.hasOwn(known, name)) return;
  const letters = (text: string): string => text.replace(/[_-]/g, "").toLowerCase();
  const meant = Object.keys(known).find((other) => letters(other) === letters(name));
  if (meant !== undefined) throw invalid(`This route has no query parameter ${quote(name)}. Write ${meant}.`);
}

export async function bodyOf(route: Inputs, event: APIGatewayProxyEventV2, bytes: Buffer): Promise<unknown> {
  if (!route.body) return undefined;
  const mediaType = event.headers["content-type"]?.split(";")[0]?.trim().toLowerCase() ?? "";
  const { readers = {} } = route.rawBodies ?? {};
  const raw = Object.hasOwn(readers, mediaType) ? readers[mediaType] : undefined;
  // Any other media type is read as JSON: `curl -d` calls it a form.
  if (!raw) return parse(route.body, jsonIn(bytes, route), "body");
  const { fields, warnings } = await raw(bytes, event.queryStringParameters ?? {});
  return { ...(parse(route.body, fields, "body") as object), warnings };
}

function jsonIn(bytes: Uint8Array, { rawBodies }: Inputs): unknown {
  if (bytes.length === 0) return {};
  let value: unknown;
  try {
    value = JSON.parse(utf8.decode(bytes));
  } catch (error) {
    const cause = error instanceof SyntaxError ? `valid JSON: ${error.message.toWellFormed()}` : "UTF-8 text";
    const others = rawBodies ? `, or set Content-Type to ${Object.keys(rawBodies.readers).join(" or ")}` : "";
    throw new Problem(400, "invalid_json", `The body is not ${cause}. Send JSON in UTF-8${others}.`);
  }
  const fault = storageFault(value);
  if (fault) throw new Problem(400, "invalid_json", `${fault.path || "The body"} ${fault.message}.`, [fault]);
  return value;
}

/** An MCP message has its arguments one level down, in `params`. */
function isUninspected(field: string, depth: number): boolean {
  return depth === 0 ? UNINSPECTED.has(field) : field === "arguments";
}

export function parse<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  if (holdsTooManyValues(value, isUninspected)) {
    throw overLimit(`The ${what} holds more than ${LIMITS.fieldValues} values. Shorten its lists.`);
  }
  const quick = schema.safeParse(value);
  // A custom error map slows parsing down, so it is used only to parse again after a failure.
  const parsed = quick.success ? quick : schema.safeParse(value, { error: plainMessage });
  if (parsed.success) return parsed.data;
  const errors = parsed.error.issues
    .slice(0, FAULTS_NAMED)
    .map(({ path, message }): Fault => ({ path: cut(path.join("."), 200), message: cut(message, 300) }));
  const faults = errors.map(({ path, message }) => (path === "" ? message : `${path}: ${message}`));
  throw invalid(`The ${what} is not valid. ${faults.join("; ")}.`, errors);
}

function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "invalid_type") return undefined;
  // Reading a query's value as a number turns an absent one into NaN.
  if (Number.isNaN(issue.input)) return "must be given as a number";
  return issue.input === undefined ? "is missing" : undefined;
}
