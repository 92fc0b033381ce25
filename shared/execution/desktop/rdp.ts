import type { TcpNetConnectOpts } from "node:net";
import type { DesktopIntegration } from "../../contract/integrations.js";
import { CallFailure } from "../failure.js";
import { type Key, keysIn } from "../screens/keys.js";
import { FREERDP, transportLack, XVNC } from "../screens/lack.js";
import { findProgram, type Settings } from "../screens/programs.js";
import { type Room, takeRoom } from "../screens/room.js";
import type { Visit } from "../screens/visit.js";
import { DESKTOP_SECONDS, type Desktop } from "./desktop.js";
import { type Display, startDisplay } from "./display.js";
import { openTunnel } from "./tunnel.js";
import { VncDesktop } from "./vnc.js";

/** FreeRDP's exit codes for a sign-in that failed, or an account that may not sign in. */
const REFUSALS = [9, 132, 134, 135, 144, 148, 149, 150, 152, 153, 154, 155, 156, 157, 158, 159];

/** FreeRDP fills a private X display, which is then worked as a VNC desktop. */
export async function connectRdp(
  integration: DesktopIntegration,
  { address, password = "" }: { address: TcpNetConnectOpts; password: string | undefined },
  settings: Settings,
  visit: Visit,
): Promise<Desktop> {
  const lack = transportLack("rdp", settings);
  if (lack) throw new CallFailure("program_missing", lack);
  const room = await takeRoom(visit, settings);

  async function connect(): Promise<Desktop> {
    const display = await startDisplay(findProgram(XVNC, settings) as string, integration, room, visit);
    await display.rfb.refresh();
    const [, domain = "", user] = /^(?:(.*?)\\)?(.*)$/s.exec(integration.username ?? "") as RegExpExecArray;
    const client = room.start(
      findProgram(FREERDP, settings) as string,
      [
        ...[`/v:${address.host?.includes(":") ? `[${address.host}]` : address.host}`, `/port:${address.port}`],
        ...[`/proxy:${await openTunnel(address, visit)}`, "/cert:ignore"],
        ...[`/u:${user}`, `/d:${domain}`, "/from-stdin:force"],
        ...[`/size:${integration.width}x${integration.height}`, "/window-position:0x0", "-decorations", "+clipboard"],
      ],
      display.env,
    );
    client.stdin?.end(`${password}\n`);
    client.on("exit", (code) => visit.end(failureOf(code))).on("error", () => visit.end(failureOf(null)));
    const desktop = new RdpDesktop(display, room, visit);
    await desktop.appear();
    return desktop;
  }
  return visit.within(DESKTOP_SECONDS, "The desktop", connect());
}

function failureOf(code: number | null): CallFailure {
  return REFUSALS.includes(code ?? 0)
    ? new CallFailure("desktop_refused", "The desktop refused the user name or the password. An admin must check them.")
    : new CallFailure("desktop_lost", `The connection to the desktop was lost (FreeRDP ended with ${code}).`);
}

class RdpDesktop extends VncDesktop {
  constructor(
    private readonly display: Display,
    private readonly room: Room,
    visit: Visit,
  ) {
    super(display.rfb, { width: display.rfb.frame.width, height: display.rfb.frame.height }, visit);
  }

  /** FreeRDP opens its window once it has signed in. The window is black until the server first paints. */
  async appear(): Promise<void> {
    const { rfb } = this;
    for (const { changes } = rfb; rfb.changes === changes; await rfb.refresh()) await this.pause(100);
    const firstRow = (): Buffer => rfb.frame.pixels.subarray(0, rfb.frame.width * 4);
    for (let tries = 0; tries < 30 && firstRow().every((byte, index) => byte === 0 || index % 4 === 3); tries++) {
      await this.pause(100);
      await rfb.refresh();
    }
  }

  /** FreeRDP sends the keys of a US keyboard, so a line with any other character goes through the clipboard. */
  override async type(text: string): Promise<void> {
    for (const piece of text.split(/([\n\t])/)) {
      if (/^\p{ASCII}*$/u.test(piece)) await super.type(piece);
      else await this.#paste(piece);
    }
  }

  async #paste(text: string): Promise<void> {
    // It stays until the next one takes the clipboard from it.
    this.room.start("xclip", ["-quiet", "-selection", "clipboard"], this.display.env).stdin?.end(text);
    await this.pause(700);
    await this.press(keysIn("Shift+Insert") as Key[]);
    await this.settle();
    if (this.notes.length === 0) this.notes.push("Text beyond ASCII was pasted. Check that it arrived.");
  }
}
