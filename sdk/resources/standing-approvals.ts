import type { CreateStandingApproval, StandingApproval } from "../../shared/contract/review.js";
import type { BindingQuery } from "../../shared/contract/skills.js";
import type { Listing, QueryOf } from "../listing.js";
import { route } from "../route.js";
import type { RequestOptions, Transport } from "../transport.js";

export class StandingApprovals {
  constructor(private readonly transport: Transport) {}

  create(body: CreateStandingApproval, options?: RequestOptions): Promise<StandingApproval> {
    return this.transport.json("POST", "/standing-approvals", { ...options, body });
  }

  list(query?: QueryOf<typeof BindingQuery>, options?: RequestOptions): Listing<StandingApproval> {
    return this.transport.list("/standing-approvals", query, options);
  }

  async delete(id: string, options?: RequestOptions): Promise<void> {
    return this.transport.delete(route`/standing-approvals/${id}`, options);
  }
}
