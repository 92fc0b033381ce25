import type { CreateShare, NewShare, Share, ShareQuery } from "../../shared/contract/shares.js";
import type { Listing, QueryOf } from "../listing.js";
import { route } from "../route.js";
import type { RequestOptions, Transport } from "../transport.js";

export class Shares {
  constructor(private readonly transport: Transport) {}

  /** `url` is shown once, so it is absent if the first reply was lost and this one answers a retry. */
  create(body: CreateShare, options?: RequestOptions): Promise<NewShare> {
    return this.transport.json("POST", "/shares", { ...options, body });
  }

  list(query?: QueryOf<typeof ShareQuery>, options?: RequestOptions): Listing<Share> {
    return this.transport.list("/shares", query, options);
  }

  async delete(id: string, options?: RequestOptions): Promise<void> {
    return this.transport.delete(route`/shares/${id}`, options);
  }
}
