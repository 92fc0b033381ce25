import type { ReactNode } from "react";
import { TASK_DEFAULTS } from "../../../shared/contract/task-defaults.js";
import type { Fields } from "../../forms/form.js";
import { Group } from "../../forms/group.js";
import { Choice, TextInput, Toggle } from "../../forms/inputs.js";
import type { Draft } from "./draft.js";
import { TierChoice, TierGroups } from "./tiers.js";

const EFFORTS = { "": "Not set", low: "Low", medium: "Medium", high: "High" };
const DELIVERIES = { interrupt: "As soon as it exists", queue: "Queued for the run's next turn" };

/** Every field of a task skill. Once it is saved, its slug is fixed and its page has the off switch. */
export function Groups({ form, saved, isNew }: { form: Fields<Draft>; saved: Draft; isNew: boolean }): ReactNode {
  const { execution_tier: tier, delivery, urgency_keywords: keywords } = form.draft;
  return (
    <>
      <Group title="Basics" about="An agent sees the description, and decides from it whether to call the skill.">
        <div className="columns">
          <TextInput form={form} name="name" label="Name" maxLength={200} required />
          <TextInput
            form={form}
            name="slug"
            label="Slug"
            hint={isNew ? "a-z, 0-9, - and _. It cannot change later." : "It cannot change."}
            readOnly={!isNew}
            mono
            required
          />
        </div>
        <TextInput form={form} name="description" label="Description" rows={2} required />
        {isNew && <Toggle form={form} name="enabled" label="Enabled" />}
      </Group>
      <Group title="Tier" about="How the work is done.">
        <TierChoice form={form} />
      </Group>
      <Group title="Model" about="A field that the provider cannot honour gives a warning when you save.">
        <TextInput
          form={form}
          name="system_prompt"
          label="System prompt"
          hint={tier === "direct" ? "Optional in this tier." : "Needed in this tier."}
          rows={5}
        />
        <div className="columns">
          <TextInput
            form={form}
            name="model"
            label="Model"
            hint="bedrock/…, anthropic/… or openai/…"
            placeholder="The operator's default"
            mono
          />
          <Choice form={form} name="thinking_effort" label="Thinking effort" options={EFFORTS} />
        </div>
        <Toggle
          form={form}
          name="enable_caching"
          label="Caching"
          hint={
            tier === "direct"
              ? "The provider's prompt cache, and the result of the same input for an hour."
              : "The provider's prompt cache."
          }
        />
      </Group>
      <Group title="Input and result" about="JSON Schemas. The input is checked before any model is called.">
        <TextInput form={form} name="input_schema" label="Input schema" rows={4} mono />
        <TextInput
          form={form}
          name="result_schema"
          label="Result schema"
          hint="Optional. With one, the result is JSON that fits it."
          rows={2}
          mono
        />
        <Toggle
          form={form}
          name="use_structured_output"
          label="Structured output"
          hint="Forces JSON, with or without a result schema."
        />
        <Toggle form={form} name="enable_citations" label="Citations" hint="The result lists its sources." />
      </Group>
      <TierGroups form={form} saved={saved} />
      <Group title="Limits" about="For each execution.">
        <div className="columns task-limits">
          <TextInput
            form={form}
            name="timeout_s"
            label="Timeout in seconds"
            hint="Stops the work itself."
            type="number"
            step="any"
            min={0}
            max={86_400}
            placeholder={String(TASK_DEFAULTS.timeout_s)}
          />
          <TextInput
            form={form}
            name="max_tokens"
            label="Output tokens"
            type="number"
            min={1}
            max={1_000_000}
            placeholder={String(TASK_DEFAULTS.max_tokens)}
          />
          <TextInput
            form={form}
            name="max_result_chars"
            label="Result characters"
            hint="Longer text is cut."
            type="number"
            min={1}
            max={1_000_000}
            placeholder={String(TASK_DEFAULTS.max_result_chars)}
          />
        </div>
      </Group>
      <Group title="Approval and delivery">
        <Toggle
          form={form}
          name="approval_required"
          label="Approve each execution"
          hint="Every call pauses, and the reviewer sees its arguments."
        />
        <Choice form={form} name="delivery" label="The result arrives" options={DELIVERIES} />
        {(delivery === "queue" || keywords || saved.urgency_keywords) && (
          <TextInput
            form={form}
            name="urgency_keywords"
            label="Urgency keywords"
            hint="One a line, at most 50. A queued result that holds one is delivered at once."
            rows={2}
          />
        )}
      </Group>
    </>
  );
}
