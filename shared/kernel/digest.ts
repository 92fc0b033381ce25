import { hash } from "node:crypto";
import { configure } from "safe-stable-stringify";

/**
 * JSON with sorted keys is RFC 8785's canonical form. This library writes it in under half the time of the RFC's own.
 */
const sorted: (value: unknown) => string | undefined = configure({ strict: true });

/** JSON text escapes a surrogate only where it stands alone. */
const LONE_SURROGATE = /(?<!\\)(?:\\\\)*\\ud[89a-f]/;

/** RFC 8785 text. Throws on what has no canonical form, such as a lone surrogate. */
export function canonical(value: unknown): string {
  const text = isPlainAndSorted(value) ? JSON.stringify(value) : (sorted(value) ?? "null");
  if (text.includes("\\ud") && LONE_SURROGATE.test(text)) throw new Error("A lone surrogate has no canonical form.");
  return text;
}

/** Whether `JSON.stringify` writes the canonical form by itself, which takes half the time again. */
function isPlainAndSorted(value: unknown): boolean {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return true;
  if (typeof value !== "object") return Number.isFinite(value);
  if (Array.isArray(value)) return value.every(isPlainAndSorted);
  let previous = "";
  for (const key in value) {
    if (key < previous || !isPlainAndSorted(value[key as keyof object])) return false;
    previous = key;
  }
  return Object.getPrototypeOf(value) === Object.prototype;
}

export function sha256Hex(content: string | Uint8Array): string {
  return hash("sha256", content, "hex");
}

export function digestOf(content: string | Uint8Array): string {
  return `sha256:${sha256Hex(content)}`;
}

/** A deterministic id: the same parts always give the same id, so that a retry finds what the first attempt created. */
export function derivedId(prefix: string, ...parts: string[]): string {
  return `${prefix}_${sha256Hex(JSON.stringify(parts)).slice(0, 32)}`;
}
