import { constants, deflateSync } from "node:zlib";
import { readBytes, type Wire } from "./rfb-handshake.js";

// RFB's Extended Clipboard, which carries UTF-8. Each message has a negative length, then flags.

const TEXT = 1;
const CAPABILITIES = 1 << 24;
const REQUEST = 1 << 25;
const NOTIFY = 1 << 27;
const PROVIDE = 1 << 28;

/** Offers text to the desktop. What the desktop copies is never read. */
export class Clipboard {
  /** Whether the server has the extension. */
  available = false;
  /** Whether the desktop has asked for the text on offer. */
  taken = false;
  #text = "";

  constructor(private readonly wire: Wire) {}

  offer(text: string): void {
    this.#text = text;
    this.taken = false;
    this.#send(text === "" ? NOTIFY : NOTIFY | TEXT);
  }

  /** Reads a ServerCutText message, after its type. */
  async hear(): Promise<void> {
    const length = (await this.wire.read(7)).readInt32BE(3);
    const message = await readBytes(this.wire, Math.abs(length));
    const flags = length <= -4 ? message.readUInt32BE() : 0;
    if (flags & CAPABILITIES) this.available = (flags & NOTIFY) !== 0;
    else if (flags & REQUEST) {
      this.taken = true;
      const text = Buffer.from(`${this.#text}\0`);
      const packed = deflateSync(Buffer.concat([int32(text.length), text]), { finishFlush: constants.Z_SYNC_FLUSH });
      this.#send(PROVIDE | TEXT, packed);
    }
  }

  #send(flags: number, rest: Buffer = Buffer.alloc(0)): void {
    this.wire.write(Buffer.concat([Buffer.of(6, 0, 0, 0), int32(-4 - rest.length), int32(flags), rest]));
  }
}

export function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value | 0);
  return bytes;
}
