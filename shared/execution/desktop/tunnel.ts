import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, connect, type TcpNetConnectOpts } from "node:net";
import { pipeline } from "node:stream";
import { networkFailure } from "../network-faults.js";
import type { Visit } from "../screens/visit.js";

/**
 * The URL of a proxy that leads to one place, whatever it is asked for. An RDP server can redirect its client, and
 * FreeRDP would follow it past the outbound guard.
 */
export async function openTunnel(address: TcpNetConnectOpts, visit: Visit): Promise<string> {
  const { signal } = visit;
  signal.throwIfAborted();
  const server = createServer((_request, response) => response.destroy());
  server.on("connect", (_request, near) => {
    const far = connect(address).setNoDelay();
    const cut = (): void => void [near.destroy(), far.destroy()];
    visit.defer(cut);
    near.on("error", cut);
    once(far, "connect", { signal }).then(
      () => {
        near.write("HTTP/1.1 200 OK\r\n\r\n");
        pipeline(near, far, near, cut);
      },
      (error: unknown) => visit.end(networkFailure(error, `The desktop at ${address.host}:${address.port}`)),
    );
  });
  await visit.hold(
    () => once(server.listen(0, "127.0.0.1"), "listening"),
    () => server.close().closeAllConnections(),
  );
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
