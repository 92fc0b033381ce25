import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { cliWith, scratchFolder, startCli } from "../support/cli.js";

/** Answers like an empty workspace, and notes the keys that it was sent. */
async function listener(): Promise<{ url: string; keys: unknown[] }> {
  const keys: unknown[] = [];
  const server = createServer((request, response) => {
    keys.push(request.headers.authorization);
    response.end('{"data":[],"nextCursor":null}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, keys };
}

async function dataFolder(pid = process.pid) {
  const own = await listener();
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  folder.write({ "data/admin.key": "admin\n", "data/server.json": JSON.stringify({ url: own.url, pid }) });
  const cli = (env = {}) => cliWith({ cwd: folder.path, env: { SKILLGATE_DATA: "data", ...env } });
  return { own, cli };
}

it("takes the key from the flag, else the environment, else the data folder", async () => {
  const { own, cli } = await dataFolder();
  await cli({ SKILLGATE_API_KEY: "env" }).text("--key", "flag", "skills", "list");
  await cli({ SKILLGATE_API_KEY: "env" }).text("skills", "list");
  await cli().text("skills");
  expect(own.keys).toEqual(["Bearer flag", "Bearer env", "Bearer admin"]);
});

describe("the admin key", () => {
  it("goes to its own server under the name localhost too", async () => {
    const { own, cli } = await dataFolder();
    await cli().text("skills", "--url", `${own.url.replace("127.0.0.1", "localhost")}/`);
    expect(own.keys).toEqual(["Bearer admin"]);
  });

  it("goes to no other URL", async () => {
    const [{ cli }, other] = await Promise.all([dataFolder(), listener()]);
    for (const result of [
      await cli().run("skills", "--url", other.url),
      await cli({ SKILLGATE_URL: other.url }).run("skills"),
    ]) {
      expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("Pass --key") });
    }
    expect(other.keys).toEqual([]);
  });

  it("does not go to whatever took a dead server's port", async () => {
    const gone = startCli(["--version"]);
    await gone.ended;
    const { own, cli } = await dataFolder(gone.child.pid);
    expect((await cli().run("skills")).stderr).toContain("No server is running");
    expect((await cli().run("skills", "--url", own.url)).stderr).toContain("Pass --key");
    expect(own.keys).toEqual([]);
  });

  it("does not stand in for an empty --key", async () => {
    const { own, cli } = await dataFolder();
    expect((await cli().run("skills", "--key", "")).stderr).toContain("--key is empty");
    expect(own.keys).toEqual([]);
  });
});
