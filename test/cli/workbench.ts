import { afterAll, beforeAll } from "vitest";
import { Skillgate } from "../../sdk/index.js";
import { type Cli, cliWith, type Scratch, scratchFolder } from "../support/cli.js";
import { startServer } from "../support/server.js";

export interface Workbench {
  cli: Cli;
  /** For setting up and checking, which is quicker than starting the command. */
  client: Skillgate;
  /** The command's working folder. */
  folder: Scratch;
  env: { SKILLGATE_URL: string; SKILLGATE_API_KEY: string };
}

/** A server for one test file, with the command pointed at it. It is filled in before the first test. */
export function workbench(): Workbench {
  const bench = {} as Workbench;
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    server = await startServer();
    const env = { SKILLGATE_URL: server.url, SKILLGATE_API_KEY: server.adminKey };
    const folder = scratchFolder();
    const client = new Skillgate({ url: server.url, key: server.adminKey });
    Object.assign(bench, { cli: cliWith({ cwd: folder.path, env }), client, folder, env });
  });
  afterAll(async () => {
    await server.close();
    bench.folder.remove();
  });
  return bench;
}
