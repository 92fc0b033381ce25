import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { cliWith } from "./cli.js";

/** A line, with the lines that a backslash continues it on, or with its here-document. */
const COMMAND = /^cat > \S+ <<'END'\n.*?\nEND$|^(?:\\\n|[^\n])+/gms;
const WORD = /'([^']*)'|"([^"]*)"|#.*|([^\s\\]+)/g;

/**
 * Types a page's `sh` blocks as a reader would, with `skillgate` run in this process. It knows only the little shell
 * syntax that the manual uses, and throws at any other.
 */
export function terminal(cwd: string, env: Record<string, string>) {
  const variables: Record<string, string> = {};

  function wordsOf(command: string): string[] {
    const expand = (text: string) =>
      text.replace(/\$(\w+)/g, (_, name) => variables[name] ?? expect.unreachable(`$${name} is not set: ${command}`));
    return [...command.matchAll(WORD)]
      .filter(([word]) => !word.startsWith("#"))
      .map(([, literal, quoted, bare]) => literal ?? expand(quoted ?? bare!));
  }

  async function type(command: string, input?: string): Promise<string> {
    const [, variable, captured] = /^(\w+)=\$\((.*)\)$/s.exec(command) ?? [];
    const [, echoed, piped] = /^echo (\S+) \| (.*)/s.exec(command) ?? [];
    const [, file, content] = /^cat > (\S+) <<'END'\n(.*)END$/s.exec(command) ?? [];
    const [, folder] = /^mkdir -p (\S+)$/.exec(command) ?? [];
    const [, args] = /^(?:npx )?skillgate (.*)/s.exec(command) ?? [];
    const [, redirected, target] = /^(skillgate .*) > (\w+\.\w+)$/.exec(command) ?? [];
    if (target) {
      writeFileSync(join(cwd, target), `${await type(redirected!)}\n`);
      return "";
    }
    if (args) return cliWith({ cwd, env, input }).text(...wordsOf(args));
    if (piped) return type(piped, `${echoed}\n`);
    if (variable) variables[variable] = await type(captured!);
    else if (file) writeFileSync(join(cwd, file), content!);
    else if (folder) mkdirSync(join(cwd, folder), { recursive: true });
    else throw new Error(`This test cannot type: ${command}`);
    return "";
  }

  /** A `text` block shows lines that the command before it prints, with … for lines that it leaves out. */
  async function follow(markdown: string): Promise<void> {
    let printed = "";
    for (const [, language, block = ""] of markdown.matchAll(/^```(\w+)\n(.*?)\n```$/gms)) {
      if (language === "text") for (const lines of block.split("\n…\n")) expect(printed).toContain(lines);
      if (language !== "sh") continue;
      for (const [command] of block.matchAll(COMMAND)) printed = await type(command);
    }
  }

  return { variables, follow };
}
