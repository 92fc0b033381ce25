import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { CallFailure, MAY_HAVE_ACTED } from "./failure.js";
import { guardedLookup } from "./guard.js";

// On node:http, because the built-in fetch cannot be told which addresses to connect to.

export interface Outbound {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  allowedHosts: readonly string[];
}

const MOST_REDIRECTS = 5;
/** The headers that say nothing of the caller, and so may follow a redirect to another origin. */
const NEUTRAL = ["accept", "content-type", "user-agent"];

/** Sends a request past the guard, which each redirect passes again. Nothing is retried. */
export async function send(first: Outbound): Promise<IncomingMessage> {
  let request = first;
  for (let redirects = 0; ; redirects++) {
    const response = await sendOnce(request);
    const { statusCode = 0, headers } = response;
    if (![301, 302, 303, 307, 308].includes(statusCode) || headers.location === undefined) return response;
    response.destroy();
    const url = URL.canParse(headers.location, request.url.href) ? new URL(headers.location, request.url) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || redirects === MOST_REDIRECTS) {
      throw new CallFailure(
        "bad_reply",
        `${first.url.host} redirected too often, or to no web address. ${MAY_HAVE_ACTED}`,
      );
    }
    request = redirected(request, url, statusCode);
  }
}

function redirected(request: Outbound, url: URL, status: number): Outbound {
  const kept = Object.entries(request.headers).filter(
    ([name]) => url.origin === request.url.origin || NEUTRAL.includes(name),
  );
  const next = { ...request, url, headers: Object.fromEntries(kept) };
  if (status >= 307 || request.method === "GET") return next;
  if (status === 303 || (status === 302 && request.method === "POST"))
    return { ...next, method: "GET", body: undefined };
  // Sending it again could act twice, and a GET in its place would pass for success.
  throw new CallFailure(
    "bad_reply",
    `${request.url.host} answered the ${request.method} with a ${status} redirect. ${MAY_HAVE_ACTED}`,
  );
}

/** The same, without following a redirect. */
export async function sendOnce({
  url,
  method,
  headers,
  body,
  signal,
  allowedHosts,
}: Outbound): Promise<IncomingMessage> {
  const lookup = await guardedLookup(url.hostname, allowedHosts);
  // The framing is ours, whatever a definition says.
  const { host: _host, "transfer-encoding": _chunked, "content-length": _length, ...own } = headers;
  const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
  return new Promise((resolve, reject) => {
    // A connection of its own: one that is reused may have been closed, and then nobody knows what arrived.
    const options = {
      method,
      headers: { "user-agent": "Skillgate", "accept-encoding": "identity", ...own, ...length },
      lookup,
      signal,
      agent: false,
    };
    const request = (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options, resolve);
    request.on("error", reject);
    request.on("close", () => reject(new Error("The connection closed without a reply")));
    request.end(body);
  });
}

/** The body, cut off with a failure as soon as it passes the limit. */
export async function* within(response: IncomingMessage, limit: number): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > limit) {
      throw new CallFailure(
        "reply_too_large",
        `The reply was over ${limit} bytes, and was dropped. Ask for less. ${MAY_HAVE_ACTED}`,
      );
    }
    yield chunk;
  }
}
