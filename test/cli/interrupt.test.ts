import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { scratchFolder, startCli } from "../support/cli.js";

/** Runs a command against a server that never answers, and signals it once it waits there. */
async function interrupt(argsFor: (url: string) => string[], signal: NodeJS.Signals) {
  const folder = scratchFolder();
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => {
    server.close().closeAllConnections();
    folder.remove();
  });
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = { TMPDIR: folder.path, SKILLGATE_URL: url, SKILLGATE_API_KEY: "unused", no_proxy: "127.0.0.1" };
  const { child, ended } = startCli(argsFor(url), { cwd: folder.path, env });
  await once(server, "request");
  const before = readdirSync(folder.path);
  child.kill(signal);
  await ended;
  return { before, after: readdirSync(folder.path), endedBy: child.signalCode };
}

it.each(["SIGINT", "SIGTERM"] as const)("%s during an import from git removes the clone", async (signal) => {
  expect(await interrupt((url) => ["import", `${url}/pack.git`], signal)).toEqual({
    before: [expect.stringMatching(/^skillgate-git-/)],
    after: [],
    endedBy: signal,
  });
});

it("Ctrl-C during a backup removes the unfinished file", async () => {
  expect(await interrupt(() => ["backup", "saved.jsonl"], "SIGINT")).toEqual({
    before: [expect.stringMatching(/\.partial$/)],
    after: [],
    endedBy: "SIGINT",
  });
});
