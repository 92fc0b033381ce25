import { once } from "node:events";
import type { BrowserContext, WebSocketRoute } from "playwright-core";
import WebSocket from "ws";
import type { Visit } from "../screens/visit.js";
import { REPLY_BYTES, REPLY_SECONDS } from "./exchange.js";
import { type Policy, passageTo } from "./policy.js";

const MOST_SOCKETS = 32;

/** Carries the pages' WebSockets under the same policy as their requests. */
export async function carrySockets(
  context: BrowserContext,
  origin: () => string,
  policy: Policy,
  visit: Visit,
): Promise<void> {
  const sockets = new Set<WebSocket>();
  visit.defer(() => {
    for (const socket of sockets) socket.terminate();
  });

  async function carry(route: WebSocketRoute): Promise<void> {
    const url = new URL(route.url().replace(/^ws/, "http"));
    const { headers, lookup } = await passageTo(url, policy);
    const cookie = (await context.cookies(url.href)).map(({ name, value }) => `${name}=${value}`).join("; ");
    visit.signal.throwIfAborted();
    if (sockets.size >= MOST_SOCKETS) throw new Error("Too many WebSockets");
    const options = {
      headers: { ...(cookie && { cookie }), ...headers },
      origin: origin(),
      lookup,
      maxPayload: REPLY_BYTES,
      handshakeTimeout: REPLY_SECONDS * 1000,
    };
    const socket = new WebSocket(url, route.protocols(), options);
    sockets.add(socket);
    socket.on("message", (data: Buffer, isBinary) => {
      const clean = Buffer.from(policy.redactor.text(data.toString("latin1")), "latin1");
      route.send(isBinary ? clean : clean.toString());
    });
    // An error is followed by a close.
    socket.on("error", () => {});
    socket.on("close", (code) => {
      sockets.delete(socket);
      route.close({ code }).catch(() => {});
    });
    route.onClose(() => socket.close());
    await once(socket, "open");
    route.onMessage((message) => socket.send(message));
  }

  await context.routeWebSocket(
    () => true,
    (route) => carry(route).catch(() => route.close({ code: 1006 }).catch(() => {})),
  );
}
