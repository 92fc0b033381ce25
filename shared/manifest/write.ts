import { stringify } from "yaml";
import type { JsonObject, TrustLevel } from "../contract/common.js";
import type { DeclaredCapabilities } from "../contract/definitions.js";

export interface ManifestParts {
  name: string;
  description: string;
  body: string;
  trustLevel?: TrustLevel;
  /** May be unchecked: `readManifest` judges the result. */
  capabilities?: Partial<DeclaredCapabilities> | JsonObject;
}

/** Every string is written on one line as JSON would, so that no text can turn into a key or a fence. */
const AS_TEXT = {
  defaultStringType: "QUOTE_DOUBLE",
  defaultKeyType: "PLAIN",
  doubleQuotedAsJSON: true,
  blockQuote: false,
  singleQuote: false,
  aliasDuplicateObjects: false,
  lineWidth: 0,
} as const;

export function writeManifest({ name, description, body, trustLevel, capabilities }: ManifestParts): string {
  const runtype = trustLevel || capabilities ? { trustLevel, capabilities } : undefined;
  return `---\n${stringify({ name, description, runtype }, AS_TEXT)}---\n${body}`;
}
