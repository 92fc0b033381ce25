import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import { createServer as createSecureServer, type ServerOptions } from "node:https";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import type { Received } from "../../support/endpoint.js";

type Answer = string | ((response: ServerResponse, request: Received) => unknown);

export const html = (response: ServerResponse, body: string) =>
  response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(`<!doctype html>${body}`);

export const redirect =
  (location: string, status = 302, headers = {}) =>
  (response: ServerResponse) =>
    response.writeHead(status, { location, ...headers }).end();

/** Pages by path, and a WebSocket that echoes. It counts bare connections too. */
export async function startSite(pages: Record<string, Answer> = {}, tls?: ServerOptions) {
  const received: Received[] = [];
  const server: Server = tls ? createSecureServer(tls) : createServer();
  server.on("request", async (request, response) => {
    const seen = { method: request.method!, url: request.url!, headers: request.headers, body: await text(request) };
    received.push(seen);
    const answer = pages[seen.url.split("?")[0]!];
    if (answer === undefined) response.writeHead(404).end();
    else if (typeof answer === "string") html(response, answer);
    else answer(response, seen);
  });
  const sockets = new WebSocketServer({ server }).on("connection", (socket, { url, headers }) => {
    received.push({ method: "SOCKET", url: url!, headers, body: "" });
    socket.on("message", (data) => socket.send(`echo ${data} ${headers.authorization ?? ""}`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  const site = {
    url: `${tls ? "https" : "http"}://127.0.0.1:${port}`,
    /** The same server as another site, whose frames get a process of their own. */
    named: `http://localhost:${port}`,
    port,
    pages,
    received,
    connections: 0,
    sockets: sockets.clients,
    at: (path: string) => received.find(({ url }) => url.split("?")[0] === path)!,
  };
  server.on("connection", () => site.connections++);
  return site;
}

export const FORM = `<title>Order</title><h1>Order a part</h1><form method="post" action="/order">
  <label>Name <input name="name"></label>
  <label>Size <select name="size"><option>Small<option value="l">Large</select></label>
  <label><input type="checkbox" name="gift"> Gift</label>
  <button>Send</button></form>`;
