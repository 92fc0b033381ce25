import * as z from "zod";
import { KEYS_HELP, type Key, keysIn } from "./keys.js";

export const Keys = z
  .string()
  .max(100)
  .describe(KEYS_HELP)
  .refine((text) => keysIn(text) !== undefined, `Unknown key. ${KEYS_HELP}`)
  .transform((text) => keysIn(text) as Key[]);

/** A control character would act as a key, and typed text stays text. */
export const TypedText = z
  .string()
  .max(10_000)
  .refine((text) => !/[^\P{Cc}\r\n\t]|\p{Cs}/u.test(text), "Only text, tabs and line breaks can be typed.")
  .transform((text) => text.replace(/\r\n?/g, "\n"));

export const Seconds = z.number().min(0).max(20).default(1);
