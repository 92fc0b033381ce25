import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { expect, it } from "vitest";
import { createProgram } from "./program.js";

function leaves(command: Command): Command[] {
  return command.commands.length === 0 ? [command] : command.commands.flatMap(leaves);
}

it("gives every command a description, --help and --json", () => {
  for (const command of leaves(createProgram())) {
    expect(command.description(), command.name()).not.toBe("");
    expect(command.helpInformation(), command.name()).toContain("--help");
    expect(command.helpInformation(), command.name()).toContain("--json");
  }
});

it("offers --owners only for what can have owners", () => {
  const offering = leaves(createProgram()).filter(({ options }) => options.some(({ long }) => long === "--owners"));
  const groups = new Set(offering.map((command) => (command.parent?.parent ? command.parent : command).name()));
  expect([...groups].sort()).toEqual(["agents", "flows", "import", "skills", "tools"]);
});

it("names the commands of a group when one is mistyped", async () => {
  await expect(createProgram().parseAsync(["keys", "lsit"], { from: "user" })).rejects.toThrow(
    '"keys" has no command "lsit". It has: list, create, revoke.',
  );
});

it("advises only commands that exist", () => {
  const sources = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" })
    .filter((path) => /(?<!\.spec)\.ts$/.test(path))
    .map((path) => readFileSync(join(import.meta.dirname, path), "utf8"));
  const advice = [...sources.join("").matchAll(/(?<=["(]|: )skillgate ([a-z-]+)(?: ([a-z][a-z-]*))?/g)];
  const under = (command: Command | undefined, word?: string) => command?.commands.find((one) => one.name() === word);
  const program = createProgram();
  const unknown = advice.filter(([, first, second]) => {
    const command = under(program, first);
    return !command || (second && command.commands.length > 0 && !under(command, second));
  });
  expect(advice.length).toBeGreaterThan(15);
  expect(unknown.map(([text]) => text)).toEqual([]);
});
