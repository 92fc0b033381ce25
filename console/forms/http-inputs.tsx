import type { ReactNode } from "react";
import type { Fields } from "./form.js";
import { HEADERS_HINT, type HttpDraft, METHODS } from "./http.js";
import { Choice, TextInput } from "./inputs.js";

export function HttpInputs({ form }: { form: Fields<HttpDraft> }): ReactNode {
  return (
    <>
      <div className="method-and-url">
        <Choice form={form} name="http.method" label="Method" options={METHODS} />
        <TextInput
          form={form}
          name="http.url"
          label="URL"
          hint="{name} is filled from an argument, and {{context:KEY}} from the run."
          mono
          required
        />
      </div>
      <TextInput form={form} name="http.headers" label="Headers" hint={HEADERS_HINT} rows={2} mono />
    </>
  );
}
