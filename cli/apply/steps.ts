import type { UpdateAgent, UpdateFlow, UpdateTool } from "../../shared/contract/capabilities.js";
import type { Warning } from "../../shared/contract/common.js";
import type { FolderSkill } from "./folders.js";

export type Kind = "tool" | "flow" | "agent" | "skill" | "binding";

/** One line of the plan. */
export interface Change {
  action: "create" | "update" | "publish" | "delete";
  kind: Kind;
  name: string;
  /** For an update, what differs. */
  fields: string[];
}

/** A change, with what it takes to make it. An update's `body` has only the fields that differ. */
export type Step = Change &
  (
    | { action: "delete"; id: string }
    | { action: "create" | "update"; kind: "tool"; body: UpdateTool }
    | { action: "create" | "update" | "publish"; kind: "flow"; body: UpdateFlow }
    | { action: "create" | "update"; kind: "agent"; body: UpdateAgent }
    | { action: "create" | "update" | "publish"; kind: "skill"; bundle: FolderSkill["bundle"]; version: number }
    | { action: "create" | "update"; kind: "binding"; agent: string; skill: string; version: number | null }
  );

export interface Kept {
  kind: Kind;
  name: string;
  reason: string;
}

export interface Plan {
  /** In the order in which they are made. */
  steps: Step[];
  unchanged: number;
  kept: Kept[];
  warnings: Warning[];
}
