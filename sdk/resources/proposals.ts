import type { Decide, Proposal, ProposalDetail, ProposalQuery } from "../../shared/contract/review.js";
import type { Listing, QueryOf } from "../listing.js";
import { route } from "../route.js";
import type { RequestOptions, Transport } from "../transport.js";

export class Proposals {
  constructor(private readonly transport: Transport) {}

  list(query?: QueryOf<typeof ProposalQuery>, options?: RequestOptions): Listing<Proposal> {
    return this.transport.list("/skill-proposals", query, options);
  }

  async get(id: string, options?: RequestOptions): Promise<ProposalDetail> {
    return this.transport.json("GET", route`/skill-proposals/${id}`, options);
  }

  /** Publishes the skill. It creates no binding. */
  async approve(id: string, body?: Decide, options?: RequestOptions): Promise<Proposal> {
    return this.transport.json("POST", route`/skill-proposals/${id}/approve`, { ...options, body });
  }

  async reject(id: string, body?: Decide, options?: RequestOptions): Promise<Proposal> {
    return this.transport.json("POST", route`/skill-proposals/${id}/reject`, { ...options, body });
  }
}
