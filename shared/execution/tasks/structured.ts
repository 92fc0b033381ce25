import type { JsonObject } from "../../contract/common.js";
import type { TaskFields } from "../../contract/task-skills.js";
import { inAuthorsOrder } from "../model/schema-order.js";

/** The result of `computer_use` when the skill has no schema of its own. */
const DESKTOP_RESULT: JsonObject = {
  type: "object",
  properties: { success: { type: "boolean" }, summary: { type: "string" } },
  required: ["success", "summary"],
};

/** The shape that the model is asked for, if the skill's result is JSON. */
export function structureOf(definition: TaskFields): { schema: JsonObject | null } | undefined {
  const schema = definition.result_schema ?? (definition.execution_tier === "computer_use" ? DESKTOP_RESULT : null);
  return schema || definition.use_structured_output ? { schema: inAuthorsOrder(schema) } : undefined;
}
