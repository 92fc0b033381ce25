import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { openEmbeddedPlatform } from "../../shared/platform/embedded/platform.js";
import { StoreUnavailable } from "../../shared/platform/errors.js";
import { commitKey } from "../../shared/store/layout.js";
import { Workspace } from "../../shared/store/workspace.js";
import { cliWith } from "../support/cli.js";
import { outcome, times } from "../support/contract.js";
import { startServer, type TestServer, temporaryFolder } from "../support/server.js";
import { newTeam } from "../support/team.js";

let parent: string;
let dataDir: string;

beforeEach(() => {
  parent = temporaryFolder();
  dataDir = join(parent, "data");
  return () => rmSync(parent, { recursive: true, force: true });
});

afterEach(() => vi.restoreAllMocks());

/** In SQLite's write-ahead log, only the last frame of a transaction states the database's size. */
function transactionsLogged() {
  const log = readFileSync(join(dataDir, "skillgate.db-wal"));
  const frameBytes = 24 + log.readUInt32BE(8);
  let count = 0;
  for (let frame = 32; frame < log.length; frame += frameBytes) if (log.readUInt32BE(frame + 4) > 0) count++;
  return count;
}

it("gives writes that arrive together one transaction, and answers or shows none of them before it ends", async () => {
  const { items, close } = openEmbeddedPlatform(dataDir, { allowedHosts: [] });
  const before = transactionsLogged();
  const commits = () => transactionsLogged() - before;
  const writes = times(50, (n) => items.putIfAbsent({ partition: "p", sort: `${n}`, value: "" }).then(commits));
  expect(await items.range("p", { limit: 100 })).toEqual([]);
  expect(await writes).toEqual(Array(50).fill(1));
  expect(await items.range("p", { limit: 100 })).toHaveLength(50);
  close();
});

describe("a running host", () => {
  let server: TestServer;

  beforeEach(async () => {
    server = await startServer({ dataDir });
    return () => server.close();
  });

  it("refuses a second host on its folder, and after that still a second process", async () => {
    await expect(startServer({ dataDir })).rejects.toThrow(/Another process is using/);
    const second = await cliWith().run("serve", "--data", dataDir, "--port", "0");
    expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining("Another process is using") });
    expect(await outcome(server.admin.send("POST", "/v1/agents", { name: "support" }))).toBe("201");
  });

  it.skipIf(process.platform === "win32")("keeps its folder and every file to its owner", () => {
    const names = readdirSync(dataDir);
    expect(names).toEqual(expect.arrayContaining(["admin.key", "secrets.key", "skillgate.db", "skillgate.db-wal"]));
    expect(statSync(dataDir).mode & 0o777).toBe(0o700);
    for (const name of names) expect(statSync(join(dataDir, name)).mode & 0o077, name).toBe(0);
  });

  it("leaves all in one file when it closes, with no API key, not even in an answer kept for a repeat", async () => {
    const made = await server.admin.send(
      "POST",
      "/v1/keys",
      { name: "findable", scopes: ["ADMIN"] },
      { "idempotency-key": "k" },
    );
    await server.close();
    const stored = readFileSync(join(dataDir, "skillgate.db"));
    expect(["findable", made.body.key, server.adminKey].map((text) => stored.includes(text))).toEqual([
      true,
      false,
      false,
    ]);
  });

  it("takes at an upload URL only the bytes that it was signed for", async () => {
    const files = [{ digest: `sha256:${"0".repeat(64)}`, size: 4 }];
    const [{ url }] = (await server.admin.post("/v1/uploads", { files })).uploads;
    const put = async (to: string, body: string) => (await fetch(to, { method: "PUT", body })).status;
    expect([await put(url, "four"), await put(url, "longer"), await put(`${url}x`, "four")]).toEqual([400, 413, 403]);
    expect((await server.admin.post("/v1/uploads", { files })).uploads).toHaveLength(1);
  });

  it("answers 503 when an append fails, and goes on as if it had not been asked", async () => {
    const team = await newTeam(server.admin);
    await team.tool("refund");
    await team.skill("refunds", { toolIds: ["refund"] });
    const run = await team.run();
    const load = await run.call("skill:refunds");
    const put = server.platform.items.putIfAbsent.bind(server.platform.items);
    const failing = vi
      .spyOn(server.platform.items, "putIfAbsent")
      .mockImplementation((item) => (item.committedAt ? Promise.reject(new StoreUnavailable("full")) : put(item)));
    expect(await outcome(team.admin.send("POST", `/v1/approvals/${load.approvalId}/approve`))).toBe(
      "503 store_unavailable",
    );
    expect(await outcome(team.admin.send("DELETE", "/v1/tools/refund"))).toBe("503 store_unavailable");
    failing.mockRestore();
    expect((await run.read(load.callId)).status).toBe("pending_approval");
    await team.approve(load);
    expect((await run.read(load.callId)).activated).toEqual(["refund"]);
  });

  it.each([
    { type: "skill_teleported", schemaVersion: 1 },
    { type: "agent_deleted", schemaVersion: 99 },
  ])("stops at $type version $schemaVersion, which it does not know, in that workspace alone", async (unknown) => {
    const team = await newTeam(server.admin);
    const workspace = await Workspace.open(server.platform, team.workspaceId);
    const before = structuredClone(workspace.catalog);
    const last = await workspace.catalogCommit(before.version);
    const known = { type: "agent_deleted", schemaVersion: 1, data: { agentId: team.agent.id, name: "support" } };
    const commit = { ...last, streamVersion: before.version + 1, events: [known, { ...known, ...unknown }] };
    const key = commitKey(team.workspaceId, "catalog", commit.streamVersion);
    await server.platform.items.putIfAbsent({ ...key, value: JSON.stringify(commit) });

    expect(await times(2, () => outcome(team.admin.send("GET", "/v1/agents")))).toEqual(
      Array(2).fill("500 internal_error"),
    );
    await expect(Workspace.open({ ...server.platform }, team.workspaceId)).rejects.toThrow(/needs a newer Skillgate/);
    expect(workspace.catalog).toEqual(before);
    expect(await outcome(server.admin.send("GET", "/v1/agents"))).toBe("200");
  });
});
