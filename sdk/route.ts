import { invalidArgument } from "./error.js";

/** A template tag that escapes each value as one segment of a path. */
export function route(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(parts, ...values.map(segment));
}

export function segment(value: string | number): string {
  // A URL would resolve these, and the request would reach another route.
  if (/^\.{0,2}$/.test(String(value ?? ""))) throw invalidArgument(`"${value}" is not an id or a name.`);
  return encodeURIComponent(value);
}
