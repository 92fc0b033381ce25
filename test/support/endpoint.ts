import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Received {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export function json(response: ServerResponse, value: unknown, status = 200) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}

/** A loopback server for one test, which records what it receives. */
export async function startEndpoint(
  answer: (response: ServerResponse, request: Received) => unknown = (response) => json(response, { ok: true }),
  closeWith: (close: () => Promise<void>) => void = onTestFinished,
) {
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const seen = { method: request.method!, url: request.url!, headers: request.headers, body: await text(request) };
    received.push(seen);
    await answer(response, seen);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const close = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  closeWith(close);
  return { url: `http://127.0.0.1:${port}`, port, received, close };
}
