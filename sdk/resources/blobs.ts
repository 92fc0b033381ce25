import { route } from "../route.js";
import type { RequestOptions, Transport } from "../transport.js";

export class Blobs {
  constructor(private readonly transport: Transport) {}

  /** Any body, file list or definition that an event names. */
  async get(digest: string, options?: RequestOptions): Promise<Uint8Array<ArrayBuffer>> {
    return this.transport.bytes(route`/blobs/${digest}`, options);
  }
}
