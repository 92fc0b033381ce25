import { generateText, type LanguageModel } from "ai";
import { expectTypeOf } from "vitest";
import * as z from "zod";
import { skill, toolsFor } from "../../../sdk/functions/index.js";

skill("shorthand", {
  description: "Shorthand",
  input: { country: "string", count: { type: "integer" }, kilos: { type: "number", required: false }, tags: "array" },
  handler: (input) =>
    expectTypeOf(input).toEqualTypeOf<{ country: string; count: number; tags: unknown[]; kilos?: number }>(),
});

skill("zod", {
  description: "Zod",
  input: z.object({ size: z.enum(["s", "m"]).default("s"), digits: z.string().transform(Number) }),
  handler: (input) => expectTypeOf(input).toEqualTypeOf<{ size: "s" | "m"; digits: number }>(),
});

// @ts-expect-error: it has no such argument
skill("none", { description: "None", handler: ({ country }) => country });

// @ts-expect-error: there is no such type
skill("typo", { description: "Typo", input: { country: "text" }, handler: () => 1 });

skill("server", {
  description: "Server",
  allowedTools: ["*"],
  resolve: () => ({ command: "x", env: { A: undefined } }),
});

declare const model: LanguageModel;
await generateText({ model, prompt: "", tools: toolsFor(["zod"]) });
await generateText({ model, prompt: "", tools: { ...toolsFor(["zod"]) } });
await generateText({ model, prompt: "", tools: await toolsFor(["server"]) });
