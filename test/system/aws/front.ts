import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, request } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import pLimit from "p-limit";
import { type Action, actionsOf } from "./actions.js";

export async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}

/**
 * Stands before moto for the bundles and the state machine. It notes what each asks for, answers Invoke with the real
 * bundles, and passes the rest on one at a time, because moto's conditional writes are not atomic.
 */
export async function startFront() {
  const inTurn = pLimit(1);
  const wiring = {
    motoUrl: "",
    actions: [] as Action[],
    invoke: async (_arn: string, _event: any): Promise<unknown> => undefined,
  };

  async function forward({ url, method, headers }: IncomingMessage, body: Buffer) {
    const [reply] = await once(request(wiring.motoUrl + url, { method, headers, agent: false }).end(body), "response");
    return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
  }

  function invoke(arn: string, body: Buffer) {
    return wiring.invoke(arn, JSON.parse(body.toString())).then(
      (result) => ({ status: 200, headers: {}, body: JSON.stringify(result ?? null) }),
      ({ name, message }) => ({
        status: 200,
        headers: { "x-amz-function-error": "Unhandled" },
        body: JSON.stringify({ errorType: name, errorMessage: message }),
      }),
    );
  }

  const server = await listen(async (incoming, outgoing) => {
    const body = await buffer(incoming);
    const actions = actionsOf(incoming, body);
    wiring.actions.push(...actions);
    const [{ name, resource }] = actions as [Action];
    const reply = await (name === "lambda:InvokeFunction" ? invoke(resource, body) : inTurn(forward, incoming, body));
    outgoing.writeHead(reply.status, reply.headers).end(reply.body);
  });
  return Object.assign(wiring, server);
}

export type Front = Awaited<ReturnType<typeof startFront>>;
