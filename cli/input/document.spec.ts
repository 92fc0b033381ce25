import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { scratchFolder } from "../../test/support/cli.js";
import { jsonOption, readDefinition, readDocument } from "./document.js";

const folder = scratchFolder();
afterAll(folder.remove);

function read(content: string | Uint8Array): Promise<unknown> {
  folder.write({ "tool.yaml": content });
  return readDocument(join(folder.path, "tool.yaml"));
}

it.each([
  ["YAML", "name: no\nmaxTurns: 3\n"],
  ["YAML with a byte order mark and CRLF", "\ufeff---\r\nname: no\r\nmaxTurns: 3\r\n"],
  ["YAML with CR", "name: no\rmaxTurns: 3\r"],
  ["JSON indented with tabs", '{\n\t"name": "no",\n\t"maxTurns": 3\n}'],
  ["JSON with a trailing comma", '{"name":"no","maxTurns":3,}'],
])("reads %s", async (_, text) => {
  expect(await read(text)).toEqual({ name: "no", maxTurns: 3 });
});

it.each([
  ["an empty file", "\ufeff\n", /is empty/],
  ["a doubled key", "name: a\nname: b\n", /line 2: .*A key is given twice/],
  ["a tag that would be dropped", "description: !important note\n", /line 1: .*tag/],
  ["a Markdown fence", "```yaml\nname: a\n```\n", /line 1: .*Markdown code fence/],
  ["a comment after //", '// The agent\n{\n"name": "a"\n}', /line 1: .*starts with #/],
  ["a no-break space", "name:\u00a0a\nmaxTurns: 3\n", /line 1: .*no-break space/],
  ["a placeholder without quotes", "token: {{secret:A}}\n", /line 1: .*in quotes/],
  ["a number that JSON would turn into null", "maxTurns: .inf\n", /"maxTurns" is not a finite number/],
  ["JSON Lines", '{"a":1}\n{"a":2}\n', /line 2: .*second object/],
  ["two documents", "name: a\n---\nname: b\n", /line 2: .*second document/],
  ["an alias to itself", "a: &a [*a]\n", /circular/],
  ["UTF-16", Buffer.from("\ufeffname: a\n", "utf16le"), /not UTF-8/],
])("refuses %s, and says why", async (_, content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

it.each(["# To do\n", "- name: a\n"])("does not take %j for a definition", async (text) => {
  folder.write({ "task.yaml": text });
  await expect(readDefinition(join(folder.path, "task.yaml"))).rejects.toThrow("must hold one definition");
});

it("names the option whose JSON is broken", async () => {
  await expect(jsonOption("--arguments", "{order: A1}")).rejects.toThrow(/^--arguments is not JSON/);
});
