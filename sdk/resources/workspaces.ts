import type { CreateWorkspace, NewWorkspace } from "../../shared/contract/access.js";
import type { RequestOptions, Transport } from "../transport.js";

export class Workspaces {
  constructor(private readonly transport: Transport) {}

  create(body: CreateWorkspace, options?: RequestOptions): Promise<NewWorkspace> {
    return this.transport.json("POST", "/workspaces", { ...options, body });
  }
}
