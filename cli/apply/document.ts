import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, type Pair, parseDocument } from "yaml";
import type { KeyPath } from "../../shared/manifest/faults.js";
import { quote } from "../../shared/problem.js";
import { type Place, Refusal } from "./faults.js";

export interface Located {
  data: unknown;
  /** Where a path is, or as much of the path as exists. */
  placeOf(path: KeyPath): Place;
}

/** YAML or JSON as plain data that can still say which line a value came from. */
export function parseLocated(file: string, saved: string): Located {
  const text = saved.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  // Keys as text, or a tool named 007 would become 7.
  const options = { merge: true, stringKeys: true, resolveKnownTags: false, prettyErrors: false };
  const document = parseDocument(text, { ...options, lineCounter, logLevel: "error" });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  // The library only warns of an unknown tag, and drops it.
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    // After a key with no value, the library puts a doubled key at the end of the line before.
    const [offset] = fault.pos;
    const gap = fault.code === "DUPLICATE_KEY" ? /^(?:\s|#.*)*/.exec(text.slice(offset))?.[0] : undefined;
    const line = lineAt(offset + (gap?.length ?? 0));
    const source = text.split("\n")[line - 1]?.replace(/^[ \t]+/, "");
    const pasted = /^\u00a0|[:-]\u00a0/.test(source ?? "");
    const cause = pasted ? "It has a no-break space where a space belongs" : (CAUSES[fault.code] ?? fault.message);
    const shown = source ? ` The line reads ${quote(source)}.` : "";
    throw new Refusal([{ file, line, message: `This is not valid YAML or JSON. ${cause}.${shown}` }]);
  }
  const placeOf = (path: KeyPath): Place => ({ file, line: lineAt(offsetOf(document, document.contents, path) ?? 0) });
  try {
    return { data: JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: 10_000 }), onlyJson)), placeOf };
  } catch (error) {
    throw new Refusal([
      { file, message: `This cannot be read as JSON data: ${(error as Error).message.split("\n")[0]}.` },
    ]);
  }
}

const CAUSES: Record<string, string> = {
  MULTIPLE_DOCS: "A second document starts, and the file must hold one",
  DUPLICATE_KEY: "A key is given twice",
  NON_STRING_KEY: "A key must be text. Put a value with {{ in quotes",
};

function onlyJson(key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${quote(key)} is not a finite number`);
  if (!key.isWellFormed() || (typeof value === "string" && !value.isWellFormed())) {
    throw new Error(`${quote(key)} has broken Unicode (a lone surrogate)`);
  }
  return value;
}

function offsetOf(document: Document, given: unknown, [step, ...rest]: KeyPath): number | undefined {
  const node = isAlias(given) ? given.resolve(document) : given;
  if (isMap(node)) {
    const pair = node.items.find(({ key }: Pair): boolean => isScalar(key) && key.value === step);
    return pair && (offsetOf(document, pair.value, rest) ?? startOf(pair.key));
  }
  const item = isSeq(node) && typeof step === "number" ? node.items[step] : undefined;
  return item === undefined ? undefined : (offsetOf(document, item, rest) ?? startOf(item));
}

function startOf(node: unknown): number | undefined {
  return isNode(node) ? node.range?.[0] : undefined;
}
