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

it("names the commands of a group when one is mistyped", async () => {
  await expect(createProgram().parseAsync(["keys", "lsit"], { from: "user" })).rejects.toThrow(
    '"keys" has no command "lsit". It has: list, create, revoke.',
  );
});
