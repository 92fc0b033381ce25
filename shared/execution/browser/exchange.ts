import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { CallFailure } from "../failure.js";
import { withinTime } from "../network-faults.js";
import { within } from "../outbound.js";
import { webUrl } from "./domains.js";
import { type Policy, passageTo } from "./policy.js";

export const REPLY_BYTES = 25 * 1024 * 1024;
export const REPLY_SECONDS = 30;
const FRAMING = ["host", "connection", "content-length", "transfer-encoding", "content-encoding"];

export interface PageRequest {
  url: URL;
  method: string;
  /** Names in lower case. */
  headers: Record<string, string>;
  body?: Buffer;
}

export interface PageReply {
  status: number;
  headers: { name: string; value: string }[];
  body: Buffer;
}

/** Makes one request for the browser. A redirect is handed back, and the browser's next request comes here again. */
export function exchange(request: PageRequest, policy: Policy, stop: AbortSignal): Promise<PageReply> {
  const { url, method, body } = request;
  return withinTime({ host: url.host, seconds: REPLY_SECONDS, signal: stop }, async (signal) => {
    const { headers: added, lookup } = await passageTo(url, policy);
    const cookie = [request.headers.cookie, added.cookie].filter(Boolean).join("; ");
    const wanted = { ...request.headers, ...added, ...(cookie && { cookie }), "accept-encoding": "gzip" };
    const headers = Object.fromEntries(Object.entries(wanted).filter(([name]) => !FRAMING.includes(name)));
    if (body) headers["content-length"] = String(body.length);
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const send = url.protocol === "https:" ? httpsRequest : httpRequest;
      send(url, { method, headers, lookup, signal, agent: false }, resolve)
        .on("error", reject)
        .on("close", () => reject(new Error("The connection closed without a reply")))
        .end(body);
    });
    const location = String(response.statusCode).startsWith("3") ? (response.headers.location ?? "") : "";
    if (URL.canParse(location) && !webUrl(location)) {
      throw new CallFailure("bad_reply", `${url.host} redirected to something that is not a web address.`);
    }
    return replyOf(response, policy);
  });
}

/** Secrets are removed before the browser has the reply, so that no screenshot can show one. */
async function replyOf(response: IncomingMessage, { redactor, credentials }: Policy): Promise<PageReply> {
  const sent = await buffer(within(response, REPLY_BYTES));
  const packed = sent.length > 0 && response.headers["content-encoding"] === "gzip";
  const body = packed ? await promisify(gunzip)(sent, { maxOutputLength: REPLY_BYTES }) : sent;
  return {
    status: response.statusCode ?? 502,
    headers: Object.entries(response.headersDistinct)
      .filter(([name]) => !FRAMING.includes(name))
      .flatMap(([name, values = []]) => values.map((value) => ({ name, value: redactor.text(value) }))),
    // Latin-1 keeps every byte as it is.
    body: credentials ? Buffer.from(redactor.text(body.toString("latin1")), "latin1") : body,
  };
}
