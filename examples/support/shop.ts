// Stands in for a shop's API: it refunds an order once, for the customer who placed it, given the token.
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

const { SHOP_TOKEN, SHOP_PORT = "8790" } = process.env;
if (!SHOP_TOKEN) throw new Error("Set SHOP_TOKEN to the token that the shop should ask for.");

const orders = new Map([
  ["A-7", { customer: "C-1", euros: 42, refunded: false }],
  ["B-2", { customer: "C-2", euros: 180, refunded: false }],
]);

function refund({ method, url = "", headers }: IncomingMessage): [status: number, body: object] {
  if (headers.authorization !== `Bearer ${SHOP_TOKEN}`) return [401, { error: "The token is wrong." }];
  const [, customer, id = ""] = /^\/customers\/([^/]+)\/orders\/([^/]+)\/refund$/.exec(url) ?? [];
  const order = method === "POST" ? orders.get(id) : undefined;
  if (!order || order.customer !== customer) return [404, { error: "This customer has no such order." }];
  if (order.refunded) return [409, { error: "This order was refunded already." }];
  order.refunded = true;
  return [200, { order: id, refundedEuros: order.euros }];
}

const server: Server = createServer((request: IncomingMessage, response: ServerResponse): void => {
  const [status, body] = refund(request);
  console.log(`${status} ${request.method} ${request.url}`);
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}).listen(Number(SHOP_PORT), "127.0.0.1", (): void => {
  console.log(`The shop is on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
