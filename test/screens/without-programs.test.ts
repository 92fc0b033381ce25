import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { wireOf } from "../../shared/execution/desktop/rfb-handshake.js";
import { startEndpoint } from "../support/endpoint.js";
import { callOf } from "../support/scripted-provider.js";
import { EVENTUALLY } from "../support/team.js";
import { DONE, onDesktop, perform, pictureIn } from "./stage.js";

async function startDesktop(serve: (socket: Socket) => unknown = () => {}) {
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket.on("error", () => {}));
    Promise.resolve(serve(socket)).catch(() => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { port: (server.address() as AddressInfo).port, sockets };
}

const bytes = (...parts: (string | number[])[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));
/** No password, and a screen of two pixels. */
const GREETING = bytes("RFB 003.008\n", [1, 1], [0, 0, 0, 0]);
const SCREEN = bytes([0, 2, 0, 1], Array(20).fill(0));
const PIXELS = bytes([0, 0, 0, 1], [0, 0, 0, 0, 0, 2, 0, 1, 0, 0, 0, 0], [255, 0, 0, 0, 0, 0, 255, 0]);

describe("a host without the programs", () => {
  const settings = { PATH: "" };

  it.each([
    ["the browser tier", { settings, fields: { browser_start_url: "http://127.0.0.1:0" } }, "install chromium"],
    ["a browser desktop", onDesktop({ transport: "browser" }, { settings }), "SKILLGATE_CDP_URL"],
    ["an RDP desktop", onDesktop({ transport: "rdp" }, { settings }), "install freerdp2-x11"],
  ])("says what %s needs, and asks no model", async (_, setup, advice) => {
    const { failure, requests } = await perform(setup);
    expect(failure).toMatchObject({ code: "program_missing", message: expect.stringContaining(advice) });
    expect(requests).toEqual([]);
  });

  it("does not quote the URL of a remote browser that refuses it", async () => {
    const remote = await startEndpoint((response) => response.writeHead(401).end());
    const { failure } = await perform({
      settings: { SKILLGATE_CDP_URL: `ws://127.0.0.1:${remote.port}/?token=t0ken` },
      fields: { browser_start_url: remote.url },
    });
    expect([failure.code, failure.message.includes("t0ken")]).toEqual(["unreachable", false]);
  });
});

describe.each(["vnc", "rdp", "browser"])("a %s desktop is sent nothing", (transport) => {
  it.each([
    ["host_not_allowed", undefined, { allowedHosts: [] }],
    ["secret_not_allowed", "{{secret:P}}", { secrets: { P: "word" }, secretHosts: ["desk.example"] }],
    ["secret_missing", "{{secret:P}}", {}],
    ["secret_missing", "in the clear", {}],
  ])("on %s (%s)", async (code, password, setup) => {
    const { port, sockets } = await startDesktop();
    const { failure } = await perform(onDesktop({ transport, port, password }, setup));
    expect([failure.code, sockets]).toEqual([code, []]);
  });
});

describe("a VNC server", () => {
  it.each([
    ["3.3", bytes("RFB 003.003\n", [0, 0, 0, 1]), 13],
    ["3.7", bytes("RFB 003.007\n", [2, 19, 1]), 14],
    ["3.889", bytes("RFB 003.889\n", [1, 1], [0, 0, 0, 0]), 14],
  ])("of version %s with no clipboard is typed to by keysyms", async (_, greeting, answerBytes) => {
    const pressed: number[] = [];
    const { port, sockets } = await startDesktop(async (socket) => {
      const wire = wireOf(socket);
      // A bell and a clipboard's text come first, and everything comes a byte at a time.
      for (const byte of Buffer.concat([greeting, SCREEN, bytes([2, 3, 0, 0, 0, 0, 0, 0, 2], "hi")])) {
        await new Promise((resolve) => socket.setNoDelay().write(Buffer.of(byte), resolve));
      }
      await wire.read(answerBytes + 20 + 16);
      for (;;) {
        const isKey = (await wire.read(1))[0] === 4;
        const rest = await wire.read(isKey ? 7 : 9);
        if (rest[0] === Number(isKey)) isKey ? pressed.push(rest.readUInt32BE(3)) : wire.write(PIXELS);
      }
    });
    const { requests, said } = await perform(
      onDesktop({ transport: "vnc", port, width: 100, height: 100 }),
      callOf("type", { text: "\u001b[A" }),
      callOf("type", { text: "aé東\n" }),
      DONE,
    );

    expect([10, 90].map((x) => pictureIn(requests[0]).at(x, 50))).toEqual(["#ff0000", "#0000ff"]);
    expect(said[1]).toContain("Only text");
    expect(pressed).toEqual([0x61, 0xe9, 0x1006771, 0xff0d]);
    await vi.waitUntil(() => sockets[0]!.destroyed, EVENTUALLY);
  });

  it.each([
    ["another protocol", bytes("SSH-2.0-OpenSSH\r\n"), "bad_reply"],
    ["a refusal", bytes("RFB 003.008\n", [0, 0, 0, 0, 4], "busy"), "desktop_refused"],
    ["only TLS", bytes("RFB 003.008\n", [1, 19]), "desktop_refused"],
    ["a demand for a password", bytes("RFB 003.008\n", [1, 2]), "desktop_refused"],
    ["a vast screen", Buffer.concat([GREETING, bytes([255, 255, 255, 255], Array(20).fill(0))]), "bad_reply"],
    ["a vast clipboard", Buffer.concat([GREETING, SCREEN, bytes([3, 0, 0, 0, 127, 0, 0, 0])]), "bad_reply"],
    ["pixels off its screen", Buffer.concat([GREETING, SCREEN, Buffer.from(PIXELS).fill(9, 4, 6)]), "bad_reply"],
    ["half a picture", Buffer.concat([GREETING, SCREEN, PIXELS.subarray(0, 18)]), "desktop_lost"],
  ])("that sends %s ends the call", async (_, sent, code) => {
    const { port } = await startDesktop((socket) => socket.resume().end(sent));
    expect((await perform(onDesktop({ transport: "vnc", port }))).failure.code).toBe(code);
  });

  it("that says nothing is hung up on when the work is aborted", async () => {
    const abort = new AbortController();
    const { port, sockets } = await startDesktop((socket) => abort.abort(new Error("Stop")) ?? socket.resume());
    await expect(perform(onDesktop({ transport: "vnc", port }, { signal: abort.signal }))).rejects.toThrow("Stop");
    await vi.waitUntil(() => sockets[0]!.destroyed, EVENTUALLY);
  });
});
