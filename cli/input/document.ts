import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import type { YAMLError } from "yaml";
import { quote } from "../../shared/problem.js";

/** A YAML or JSON file; `-` is standard input. */
export async function readDocument(path: string): Promise<unknown> {
  const name = path === "-" ? "Standard input" : JSON.stringify(path);
  const text = decode(await readBytes(path), name);
  const { parseDocument } = await import("yaml");
  const document = parseDocument(text, { merge: true, resolveKnownTags: false, logLevel: "error" });
  try {
    // The library only warns of an unknown tag, and drops it.
    const [fault] = [...document.errors, ...document.warnings];
    if (fault?.code === "MULTIPLE_DOCS") throw new Error("it holds several documents, and must hold one");
    if (fault) throw fault;
    return JSON.parse(JSON.stringify(document.toJS()));
  } catch (error) {
    const { message, linePos } = error as YAMLError;
    const line = linePos && text.split("\n")[linePos[0].line - 1]?.trim();
    const shown = line ? ` The line reads ${quote(line)}.` : "";
    throw new Error(`${name} is not valid YAML or JSON: ${message.replace(/:?\n.*/s, "")}.${shown}`);
  }
}

/** An option's value: JSON as typed, or `@FILE`. */
export async function jsonOption<T>(option: string, text: string | undefined): Promise<T | undefined> {
  if (text === undefined) return undefined;
  if (text.startsWith("@")) return (await readDocument(text.slice(1))) as T;
  try {
    return JSON.parse(text) as T;
  } catch (error) {
    const reason = (error as Error).message;
    throw new Error(`${option} is not JSON (${reason}). Write it like '{"order": "A1"}', or give a file as @FILE.`);
  }
}

async function readBytes(path: string): Promise<Uint8Array> {
  try {
    return await (path === "-" ? buffer(process.stdin) : readFile(path));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const reason = code === "ENOENT" ? "does not exist" : `cannot be read (${code})`;
    throw new Error(`${JSON.stringify(path)} ${reason}. Check the path.`);
  }
}

function decode(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${name} is not UTF-8 text. Save it as UTF-8 and try again.`);
  }
}
