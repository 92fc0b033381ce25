import type { TaskFields } from "../../contract/task-skills.js";
import { CallFailure } from "../failure.js";
import { cutAndMarked } from "../model/bounds.js";
import type { Answer, Source } from "../model/types.js";
import { compileSchema } from "../schema-check.js";
import { structureOf } from "./structured.js";

/** What the caller gets. JSON is never cut: a part of it could break the schema, or read as the whole. */
export function resultOf(definition: TaskFields, { text, json }: Answer, consulted: Source[] = []): unknown {
  const sources = consulted.length > 0 ? consulted : [{ title: "The input" }];
  if (!structureOf(definition)) {
    const body = cutAndMarked(text, definition.max_result_chars);
    const lines = sources.map(({ title, url }) => (url ? `- ${title} (${url})` : `- ${title}`));
    return definition.enable_citations ? [body, "", "Sources:", ...lines].join("\n") : body;
  }
  const fault = definition.result_schema && compileSchema(definition.result_schema, "result")(json);
  if (fault) throw new CallFailure("invalid_result", `The model's answer does not fit result_schema: ${fault}`);
  return definition.enable_citations ? { result: json, sources } : json;
}
