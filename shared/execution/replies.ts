import { cut } from "../problem.js";
import { storageFault } from "../storable.js";
import { CallFailure, MAY_HAVE_ACTED } from "./failure.js";
import type { Redactor } from "./redaction.js";

const utf8 = new TextDecoder("utf-8", { fatal: true });
const ERROR_EXCERPT = 1000;

/** A reply's body as a call's output: JSON where it says that it is, else text. */
export function outputIn(bytes: Uint8Array, contentType: string | undefined, redactor: Redactor): unknown {
  const isJson = /^[^;]*[/+]json\s*(;|$)/i.test(contentType ?? "") && bytes.length > 0;
  let value: unknown;
  try {
    value = isJson ? JSON.parse(utf8.decode(bytes)) : utf8.decode(bytes);
  } catch {
    throw new CallFailure("bad_reply", `The reply was not valid ${isJson ? "JSON" : "UTF-8 text"}. ${MAY_HAVE_ACTED}`);
  }
  return storable(value, redactor);
}

export function storable(value: unknown, redactor: Redactor): unknown {
  const fault = storageFault(value);
  if (fault) throw new CallFailure("bad_reply", `The reply ${fault.message.split(".")[0]}. ${MAY_HAVE_ACTED}`);
  return redactor.json(value);
}

/** Redacted before it is cut, so that no half of a secret is left. */
export function excerpt(text: string, redactor: Redactor): string {
  return cut(redactor.text(unescaped(text)).toWellFormed(), ERROR_EXCERPT);
}

/** An error's body is often JSON, whose escapes could hide a secret from the redactor. */
function unescaped(text: string): string {
  return text.replace(/\\u([0-9a-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}
