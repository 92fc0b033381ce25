import type { IncomingHttpHeaders } from "node:http";

export const REGION = "us-east-1";
export const CREDENTIALS = { accessKeyId: "test", secretAccessKey: "test" };

export interface WireRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface WireReply {
  status: number;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

export function json(body: object, status = 200): WireReply {
  return { status, headers: { "content-type": "application/x-amz-json-1.0" }, body: JSON.stringify(body) };
}

export function jsonError(type: string, status = 400): WireReply {
  return json({ __type: type, message: type }, status);
}

export function xml(body: string, status = 200): WireReply {
  return { status, headers: { "content-type": "text/xml" }, body };
}

export function xmlError(code: string, status: number): WireReply {
  return xml(`<Error><Code>${code}</Code><Message>${code}</Message></Error>`, status);
}
