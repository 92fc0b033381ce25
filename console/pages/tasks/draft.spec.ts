import { expect, it } from "vitest";
import { TaskFields } from "../../../shared/contract/task-skills.js";
import { draftOf, fieldsOf, NEW_SKILL, updateOf, type Writable } from "./draft.js";

const FULL: Writable = {
  slug: "triage",
  name: "Triage",
  description: "Sorts a ticket",
  enabled: false,
  input_schema: { type: "object" },
  result_schema: { type: "array" },
  system_prompt: " Sort it.\n",
  execution_tier: "browser",
  model: "openai/small",
  max_tokens: 10,
  max_result_chars: 20,
  timeout_s: 0.5,
  thinking_effort: "low",
  enable_caching: false,
  enable_citations: true,
  use_structured_output: true,
  max_agent_turns: 3,
  checkpoint_enabled: false,
  approval_required: true,
  delivery: "queue",
  urgency_keywords: ["on fire", "now, please"],
  integration_tools: [{ integration_id: "integration_1", endpoint_name: "orders" }],
  static_tools: [
    { name: "saved", description: "", input_schema: {} },
    {
      name: "own",
      description: "d",
      input_schema: {},
      http: { method: "GET", url: "https://a.example", headers: { A: "b: c" } },
    },
  ],
  browser_start_url: "https://a.example/",
  browser_auth_integration: "integration_1",
  browser_allowed_domains: ["a.example", "b.example"],
  desktop_integration: "integration_2",
};

it("has the contract's fields", () => {
  expect(Object.keys(draftOf(NEW_SKILL)).sort()).toEqual([...Object.keys(TaskFields.shape), "enabled"].sort());
});

it("gives every field back as it was", () => {
  expect(fieldsOf(draftOf(FULL))).toEqual(FULL);
  expect(fieldsOf(draftOf(NEW_SKILL))).toEqual(NEW_SKILL);
});

it("sends what was edited, and clears what was emptied", () => {
  const before = draftOf(FULL);
  expect(updateOf(before, { ...before, name: "Sorter", model: " ", max_tokens: "", urgency_keywords: "" })).toEqual({
    name: "Sorter",
    model: null,
    max_tokens: 4096,
    urgency_keywords: [],
    clear: ["model"],
  });
});
