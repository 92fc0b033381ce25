import { hash } from "node:crypto";
import canonicalize from "canonicalize";

/** RFC 8785 text. Throws on what has no canonical form, such as a lone surrogate. */
export function canonical(value: unknown): string {
  return canonicalize(value) ?? "null";
}

export function sha256Hex(content: string | Uint8Array): string {
  return hash("sha256", content, "hex");
}

export function digestOf(content: string | Uint8Array): string {
  return `sha256:${sha256Hex(content)}`;
}

/** An id that every handler works out alike from the same parts, so that a retry finds what the first try made. */
export function derivedId(prefix: string, ...parts: string[]): string {
  return `${prefix}_${sha256Hex(JSON.stringify(parts)).slice(0, 32)}`;
}
