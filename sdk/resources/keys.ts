import type { CreateKey, Key, NewKey } from "../../shared/contract/access.js";
import type { PageQuery } from "../../shared/contract/common.js";
import type { Listing, QueryOf } from "../listing.js";
import { route } from "../route.js";
import type { RequestOptions, Transport } from "../transport.js";

export class Keys {
  constructor(private readonly transport: Transport) {}

  /** `key` is shown once, so it is absent if the first reply was lost and this one answers a retry. */
  create(body: CreateKey, options?: RequestOptions): Promise<NewKey> {
    return this.transport.json("POST", "/keys", { ...options, body });
  }

  list(query?: QueryOf<typeof PageQuery>, options?: RequestOptions): Listing<Key> {
    return this.transport.list("/keys", query, options);
  }

  async revoke(id: string, options?: RequestOptions): Promise<void> {
    return this.transport.delete(route`/keys/${id}`, options);
  }
}
