import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { scratchFolder } from "../../test/support/cli.js";
import { jsonOption, readDocument } from "./document.js";

const folder = scratchFolder();
afterAll(folder.remove);

function read(content: string | Uint8Array): Promise<unknown> {
  folder.write({ "tool.yaml": content });
  return readDocument(join(folder.path, "tool.yaml"));
}

it.each([
  ["YAML", "name: no\nmaxTurns: 3\n"],
  ["YAML with a byte order mark and CRLF", "\ufeff---\r\nname: no\r\nmaxTurns: 3\r\n"],
  ["JSON indented with tabs", '{\n\t"name": "no",\n\t"maxTurns": 3\n}'],
  ["JSON with a trailing comma", '{"name":"no","maxTurns":3,}'],
])("reads %s", async (_, text) => {
  expect(await read(text)).toEqual({ name: "no", maxTurns: 3 });
});

it.each([
  ["a doubled key", "name: a\nname: b\n", /unique at line 2/],
  ["a tag that would be dropped", "description: !important note\n", /tag.*line 1/],
  ["a Markdown fence", "```yaml\nname: a\n```\n", /line 1.*reads "```yaml"/],
  ["two documents", "name: a\n---\nname: b\n", /several documents/],
  ["an alias to itself", "a: &a [*a]\n", /circular/],
  ["UTF-16", Buffer.from("\ufeffname: a\n", "utf16le"), /not UTF-8/],
])("refuses %s, and says why", async (_, content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

it("names the option whose JSON is broken", async () => {
  await expect(jsonOption("--arguments", "{order: A1}")).rejects.toThrow(/^--arguments is not JSON/);
});
