import { createHash } from "node:crypto";
import type { MiddlewareObj } from "@middy/core";
import type { APIGatewayProxyEventV2 } from "aws-lambda";
import { LIMITS } from "../../shared/kernel/limits.js";
import { Problem } from "../../shared/kernel/problem.js";
import { problemResponse, type Response } from "./responses.js";

/** JSON writes a control character as six, such as \u0001, and nothing grows more than that. */
const MOST_BYTES_A_CHARACTER = 6;

/**
 * The last guard, the same on both hosts: no reply is larger than Lambda can answer. A GET that would be can be read in
 * pieces, with `Range`. A file is left alone, since `blobReply` sends a large one by another way on AWS.
 */
export const replySize: MiddlewareObj<APIGatewayProxyEventV2, Response> = {
  after(request): void {
    const { event, response } = request;
    if (response?.body === undefined || response.isBase64Encoded) return;
    request.response = pieceOf(response, event) ?? fitted(response) ?? refusal(response, event);
  },
};

/** Lambda escapes a text body once more, which doubles every quote and backslash. Base64 adds only a third. */
function fitted(response: Response): Response | undefined {
  const { body = "" } = response;
  if (body.length * MOST_BYTES_A_CHARACTER <= LIMITS.replyBytes) return response;
  if (body.length > LIMITS.replyBytes) return undefined;
  if (Buffer.byteLength(JSON.stringify(body)) <= LIMITS.replyBytes) return response;
  const encoded = Buffer.from(body).toString("base64");
  return encoded.length <= LIMITS.replyBytes ? { ...response, body: encoded, isBase64Encoded: true } : undefined;
}

/** Each piece has the digest of the whole, by which a client sees that the answer changed between two of them. */
function pieceOf(response: Response, { headers, requestContext }: APIGatewayProxyEventV2): Response | undefined {
  const [, from, to] = /^bytes=(\d+)-(\d*)$/.exec(headers.range ?? "") ?? [];
  if (from === undefined || requestContext.http.method !== "GET" || response.statusCode !== 200) return undefined;
  const whole = Buffer.from(response.body as string);
  const start = Number(from);
  const end = Math.min(whole.length, start + LIMITS.pageBytes, to ? Number(to) + 1 : Infinity);
  if (start >= end) {
    const detail = `The answer has ${whole.length} bytes, and none of them is in this Range. Start again from 0.`;
    return problemResponse(new Problem(416, "range_not_satisfiable", detail), requestContext.requestId);
  }
  return {
    statusCode: 206,
    headers: {
      ...response.headers,
      "content-range": `bytes ${start}-${end - 1}/${whole.length}`,
      "repr-digest": `sha-256=:${createHash("sha256").update(whole).digest("base64")}:`,
    },
    body: whole.toString("base64", start, end),
    isBase64Encoded: true,
  };
}

/** A write whose answer may be this large names, in `Content-Location`, the GET that gives the same answer. */
function refusal({ body = "", headers }: Response, { requestContext }: APIGatewayProxyEventV2): Response {
  const location = headers?.["content-location"];
  const advice =
    requestContext.http.method === "GET"
      ? "Read it in pieces, with the header Range: bytes=0- and so on."
      : `The request was carried out.${location ? ` Read the answer from GET ${location}.` : ""}`;
  const detail = `The answer is ${Buffer.byteLength(body)} bytes, too large for one reply. ${advice}`;
  const refused = problemResponse(new Problem(413, "reply_too_large", detail), requestContext.requestId);
  return location ? { ...refused, headers: { ...refused.headers, "content-location": location } } : refused;
}
