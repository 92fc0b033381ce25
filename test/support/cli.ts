import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { PACKAGE_BUNDLE } from "../../scripts/package-bundle.js";

export interface CliOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

export interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface RunningCli {
  child: ChildProcessWithoutNullStreams;
  ended: Promise<CliResult>;
  /** The next line of standard output. Throws if the command ends first. */
  nextLine(): Promise<string>;
}

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
let entry: string | undefined;

/** Built as `npm run build` does it. Files are named by their content, so test workers can share the folder. */
function builtEntry(): string {
  const { outputFiles } = buildSync({
    absWorkingDir: ROOT,
    entryPoints: ["cli/main.ts"],
    outdir: "node_modules/.cache/skillgate-cli",
    entryNames: "cli/entry-[hash]",
    outExtension: { ".js": ".mjs" },
    ...PACKAGE_BUNDLE,
    write: false,
  });
  for (const { path, contents } of outputFiles.filter(({ path }) => !existsSync(path))) {
    const draft = `${path}.${randomUUID()}`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, contents);
    renameSync(draft, path);
  }
  return outputFiles.find(({ path }) => /entry-\w+\.mjs$/.test(path))!.path;
}

/** Starts the real command. It inherits no SKILLGATE_ variable, so it cannot reach a developer's own server. */
export function startCli(args: string[], { cwd, env, input }: CliOptions = {}): RunningCli {
  entry ??= builtEntry();
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("SKILLGATE_"));
  const child = spawn(process.execPath, [entry, ...args], {
    cwd: cwd ?? dirname(entry),
    env: { ...Object.fromEntries(inherited), ...env },
  });
  child.stdin.on("error", () => {}).end(input);
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ended = new Promise<CliResult>((resolve) => child.on("close", (status) => resolve({ status, ...output })));
  const nextLine = async (): Promise<string> => {
    const { done, value } = await lines.next();
    if (done) throw new Error(`skillgate ${args.join(" ")} ended: ${JSON.stringify(await ended)}`);
    return value;
  };
  return { child, ended, nextLine };
}

export interface Cli {
  run(...args: string[]): Promise<CliResult>;
  /** Standard output without its last line end. Throws unless the command succeeds. */
  text(...args: string[]): Promise<string>;
  json(...args: string[]): Promise<any>;
}

export function cliWith(options: CliOptions = {}): Cli {
  const run = (...args: string[]): Promise<CliResult> => startCli(args, options).ended;
  const text = async (...args: string[]): Promise<string> => {
    const { status, stdout, stderr } = await run(...args);
    if (status !== 0) throw new Error(`skillgate ${args.join(" ")} exited with ${status}: ${stdout}${stderr}`);
    return stdout.replace(/\n$/, "");
  };
  return { run, text, json: async (...args) => JSON.parse(await text(...args, "--json")) };
}

export interface Scratch {
  path: string;
  /** Writes files by their paths in the folder. */
  write(files: Record<string, string | Uint8Array>): void;
  remove(): void;
}

export function scratchFolder(): Scratch {
  const path = mkdtempSync(join(tmpdir(), "skillgate-cli-"));
  const write = (files: Record<string, string | Uint8Array>): void => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), content);
    }
  };
  return { path, write, remove: () => rmSync(path, { recursive: true, force: true }) };
}

export function skillText(name: string, body = "Count the boxes.", frontmatter = ""): string {
  return `---\nname: ${name}\ndescription: Load when stock is counted.\n${frontmatter}---\n${body}\n`;
}
