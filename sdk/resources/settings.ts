import type { Settings, UpdateSettings } from "../../shared/contract/access.js";
import type { RequestOptions, Transport } from "../transport.js";

export class WorkspaceSettings {
  constructor(private readonly transport: Transport) {}

  get(options?: RequestOptions): Promise<Settings> {
    return this.transport.json("GET", "/settings", options);
  }

  update(body: UpdateSettings, options?: RequestOptions): Promise<Settings> {
    return this.transport.json("PATCH", "/settings", { ...options, body });
  }
}
