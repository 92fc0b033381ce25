import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { catalogFold } from "../../shared/catalog/fold.js";
import { isUpgrading, upgradeAll } from "../../shared/integrity/upgrade.js";
import { digestOf } from "../../shared/kernel/digest.js";
import { openEmbeddedPlatform } from "../../shared/platform/embedded/platform.js";
import { Checkpoint } from "../../shared/store/checkpoints.js";
import { WORKSPACES } from "../../shared/store/layout.js";
import { readSnapshot, remakeSnapshot } from "../../shared/store/snapshots.js";
import { storeOf } from "../../shared/store/store.js";
import { RELEASED } from "../compatibility/surface.js";
import { cliWith } from "../support/cli.js";
import { outcome } from "../support/contract.js";
import { damage, damageFile, hashesOf, inBytes, inItems } from "../support/damage.js";
import { startEndpoint } from "../support/endpoint.js";
import { memoryPlatform } from "../support/memory.js";
import { startServer, type TestServer, temporaryFolder } from "../support/server.js";
import { EVENTUALLY, manifest } from "../support/team.js";

const scratch = temporaryFolder();
const [sound, dataDir, backup] = ["sound", "data", "backup.jsonl"].map((name) => join(scratch, name)) as [
  string,
  string,
  string,
];
const cli = cliWith({ env: { SKILLGATE_DATA: dataDir } });
const NOTES = { path: "notes.txt", content: btoa("Refund within 30 days.") };
const SKILL = { markdown: manifest("refunds"), files: [NOTES] };
let server: TestServer | undefined;
let shop: Awaited<ReturnType<typeof startEndpoint>>;
let lookup: object;
let runId: string;
let skillId: string;

async function start(now?: () => number) {
  server = await startServer({ dataDir, allowedHosts: ["127.0.0.1"], now });
  return server.admin;
}
async function stop() {
  await server?.close();
  server = undefined;
}
const call = (name: string, callId = "again") =>
  server!.admin.send("POST", `/v1/runs/${runId}/calls`, { callId, name });
async function kindsFound() {
  await stop();
  const { status, stdout } = await cli.run("check", "--json");
  const { ok, damage: found } = JSON.parse(stdout);
  expect([status, ok]).toEqual(found.length > 0 ? [1, false] : [0, true]);
  return [...new Set(found.map(({ kind }: any) => kind))];
}
function copyFrom(folder: string) {
  rmSync(dataDir, { recursive: true, force: true });
  cpSync(folder, dataDir, { recursive: true });
}

afterEach(stop);
afterAll(() => shop.close().then(() => rmSync(scratch, { recursive: true })));

beforeAll(async () => {
  shop = await startEndpoint(undefined, () => {});
  const admin = await start();
  lookup = { name: "lookup", description: "Looks", type: "http", http: { method: "GET", url: `${shop.url}/safe` } };
  await admin.post("/v1/tools", lookup);
  await admin.post("/v1/tools", { name: "pay", description: "Pays", type: "client", approvalRequired: true });
  await admin.post("/v1/agents", { name: "support", toolIds: ["lookup", "pay"] });
  await admin.ok("PUT", "/v1/secrets/TOKEN", { value: "value", allowedHosts: ["127.0.0.1"] });
  skillId = (await admin.post("/v1/skills", SKILL)).id;
  runId = (await admin.post("/v1/runs", { agentId: "support" })).id;
  await admin.post(`/v1/runs/${runId}/calls`, { callId: "first", name: "pay", arguments: { to: "alice" } });
  await admin.post(`/v1/runs/${runId}/calls`, {
    callId: "large",
    name: "pay",
    arguments: { to: "carol".repeat(8000) },
  });
  for (const [name, text] of [
    ["small", "step-one"],
    ["large", "step-two".repeat(3000)],
  ]) {
    await new Checkpoint(server!.platform, "ws_default", runId, name!).save(text);
  }
  await admin.ok("DELETE", `/v1/keys/${(await admin.post("/v1/keys", { name: "old", scopes: ["ADMIN"] })).id}`);
  await stop();
  await cli.text("rebuild");
  await cli.text("backup", backup);
  cpSync(dataDir, sound, { recursive: true });
});

describe("a data folder with one thing changed", () => {
  beforeEach(() => copyFrom(sound));

  it("is sound as it was written, and check changes nothing", async () => {
    const before = hashesOf(dataDir);
    expect(await cli.text("check")).toContain("No damage was found.");
    expect(hashesOf(dataDir)).toEqual(before);
  });

  it("sends nothing to a tool's changed URL, names the blob, and is mended by saving the tool again", async () => {
    damage(dataDir, inBytes("blobs", "/safe", "/sale"));
    expect((await cli.run("check")).stdout).toMatch(
      /Damaged \(blob\):\n {2}blobs\/ws_default\/\w{64}: .*\nWhat to do: Save/,
    );
    expect((await cli.run("backup", join(scratch, "bad.jsonl"))).status).toBe(1);
    const admin = await start();
    expect((await call("lookup")).body).toMatchObject({
      code: "data_damaged",
      detail: expect.stringMatching(/sha256:\w{64}/),
    });
    await admin.ok("PATCH", "/v1/tools/lookup", lookup);
    await call("lookup", "mended");
    expect(shop.received.map(({ url }) => url)).toEqual(["/safe"]);
    expect(await kindsFound()).toEqual([]);
  });

  it.each<[string, () => Promise<unknown>]>([
    ["saving the skill again", async () => (await start()).ok("PUT", `/v1/skills/${skillId}`, SKILL)],
    ["a backup", () => cli.text("rebuild", "--blobs-from", backup)],
    [
      "an upload",
      async () => {
        const body = atob(NOTES.content);
        const { uploads } = await (await start()).post("/v1/uploads", {
          files: [{ digest: digestOf(body), size: body.length }],
        });
        await fetch(uploads[0].url, { method: "PUT", body });
      },
    ],
  ])("serves no changed file, and is mended by %s", async (_, mend) => {
    damage(dataDir, inBytes("blobs", "30 days", "90 days"));
    expect(await outcome((await start()).send("GET", `/v1/blobs/${digestOf(atob(NOTES.content))}`))).toBe(
      "500 data_damaged",
    );
    expect(await kindsFound()).toEqual(["blob"]);
    await mend();
    expect(await kindsFound()).toEqual([]);
  });

  it.each([
    ["a catalog commit", inItems('"approvalRequired":true', '"approvalRequired":null', "%#catalog")],
    ["a run commit", inItems('"first"', '"fyrst"', "%#run_%")],
    [
      "the catalog's last commit",
      "DELETE FROM items WHERE partition LIKE '%default#catalog' AND instr(value, 'key_revoked')",
    ],
  ])("decides nothing after losing %s, until rebuild mends it from the ledger", async (_, sql) => {
    damage(dataDir, sql);
    const refusal = await start().then(
      async () => (await call("pay")).body.detail,
      (error) => error.message,
    );
    expect(refusal).toContain('"skillgate check" says how to mend it');
    expect(await kindsFound()).toEqual(["log"]);
    await cli.text("rebuild");
    expect(await kindsFound()).toEqual([]);
    await start();
    expect((await call("pay")).body.status).toBe("pending_approval");
  });

  it("serves no changed event, until rebuild mends its batch from the commits", async () => {
    damage(dataDir, inItems('"name":"pay"', '"name":"pat"', "%#ledger"));
    expect(await outcome((await start()).send("GET", "/v1/events"))).toBe("500 data_damaged");
    expect(await kindsFound()).toEqual(["log"]);
    await cli.text("rebuild");
    expect(JSON.stringify(await (await start()).get("/v1/events?limit=200"))).toContain('"name":"pay"');
  });

  it.each([
    ["alice", "first"],
    ["carolcarol", "large"],
  ])("serves no changed payload (%s), even after a rebuild, and its run can be erased", async (text, callId) => {
    damage(dataDir, inBytes("slots", text, text.toUpperCase()));
    await cli.text("rebuild");
    expect(await kindsFound()).toEqual(["run_text"]);
    const admin = await start();
    expect(await outcome(admin.send("GET", `/v1/runs/${runId}/events`)), callId).toBe("500 data_damaged");
    await admin.post("/v1/erasures", { runId });
    expect(await kindsFound()).toEqual([]);
  });

  it.each([
    ["small", "step-one"],
    ["large", "step-two"],
  ])("goes on from no %s checkpoint that has changed", async (name, text) => {
    damage(dataDir, inBytes("slots", text, "step-six"));
    await start();
    await expect(new Checkpoint(server!.platform, "ws_default", runId, name).load()).rejects.toThrow(/is not used/);
    expect(await kindsFound()).toEqual(["run_text"]);
  });

  it("makes changed rows of lists again from the log", async () => {
    damage(dataDir, inItems("run_", "fun_", "%#list#approvals#pending"));
    damage(dataDir, "UPDATE items SET rank = 999 WHERE sort LIKE 'lists%'");
    expect(await kindsFound()).toEqual(["cursor", "cache"]);
    const admin = await start();
    await expect.poll(async () => (await admin.get("/v1/approvals?status=pending")).data.length, EVENTUALLY).toBe(2);
    expect(await kindsFound()).toEqual([]);
  });

  it("passes over a changed snapshot", async () => {
    await start();
    const { platform } = server!;
    await remakeSnapshot(platform, catalogFold, await storeOf(platform).catalogs.read("ws_default", "catalog"));
    const read = () => readSnapshot(platform, catalogFold, "ws_default", "catalog");
    expect(await read()).toBeDefined();
    const key = (await platform.items.range("ws_default#snapshots", { limit: 1 }))[0]!.value;
    const bytes = Buffer.from((await platform.blobs.get(key))!);
    // In V8's format, T is true and F is false.
    bytes.write("F", bytes.indexOf("approvalRequiredT") + "approvalRequired".length);
    await platform.blobs.put(key, bytes);
    expect(await read()).toBeUndefined();
    expect(await kindsFound()).toEqual(["cache"]);
  });

  it("reports a secret that cannot be decrypted, and a blob that is gone", async () => {
    damage(dataDir, "UPDATE secrets SET sealed = randomblob(60) WHERE name LIKE '%TOKEN%'");
    damage(dataDir, "DELETE FROM blobs WHERE instr(content, CAST('30 days' AS BLOB))");
    expect(await kindsFound()).toEqual(["blob", "secret"]);
  });
});

describe("a data folder of the first release, which has no checksums", () => {
  const released = join(RELEASED, "format-1");
  const { at, key } = JSON.parse(readFileSync(join(released, "expected.json"), "utf8"));
  const startThen = async () => (await start(() => at)).as(key);
  const change = (partition: string) => damage(dataDir, inItems('"name":"refund"', '"name":"refunt"', partition));
  beforeEach(() => copyFrom(released));

  it("is checked as it is, and stays in its own format", async () => {
    const before = hashesOf(dataDir);
    expect(await kindsFound()).toEqual([]);
    expect(hashesOf(dataDir)).toEqual(before);
  });

  it.each<[string, () => void]>([
    ["a commit", () => change("%#catalog")],
    ["every commit, no longer JSON,", () => damageFile(dataDir, '"events":[', '"events":(')],
    ["a batch's event", () => change("%#ledger")],
    [
      "a batch's hashes",
      () =>
        damage(
          dataDir,
          `${inItems('"hashes":["', '"hashes":["A', "%#ledger")} AND sort = '0000000000001' AND partition IN (SELECT partition FROM items WHERE partition LIKE '%#ledger' AND sort > '0000000000001')`,
        ),
    ],
  ])("has %s mended from the ledger's hashes before anything is served", async (_, spoil) => {
    spoil();
    expect(await kindsFound()).toEqual(["log"]);
    const admin = await startThen();
    expect(JSON.stringify([await admin.get("/v1/tools"), await admin.get("/v1/events?limit=200")])).not.toContain(
      "refunt",
    );
    expect(await kindsFound()).toEqual([]);
  });

  it.each([1, 10])("finishes an upgrade that died after %i writes", async (writes) => {
    change("%#catalog");
    const platform = openEmbeddedPlatform(dataDir, { allowedHosts: [] }, () => at);
    const put = platform.items.putIfHigher.bind(platform.items);
    let made = 0;
    platform.items.putIfHigher = (item) => (made++ < writes ? put(item) : Promise.reject(new Error("Killed.")));
    await expect(upgradeAll(platform).finally(platform.close)).rejects.toThrow("Killed.");

    expect(JSON.stringify(await (await startThen()).get("/v1/tools"))).toContain('"name":"refund"');
    expect(await kindsFound()).toEqual([]);
  });

  it("starts after an edit of a run's commits in SQL, which also wiped their payloads", async () => {
    damage(dataDir, inItems('"events":[', '"events":(', "%#run_%"));
    await startThen();
    expect(await kindsFound()).toEqual(["run_text"]);
  });

  it("is refused where both copies of an event have changed", async () => {
    damageFile(dataDir, '"name":"refund"', '"name":"refunt"');
    expect(await kindsFound()).toContain("log_lost");
    const answer = await startThen().then(
      async (admin) => (await admin.send("GET", "/v1/tools")).body.detail,
      (error) => error.message,
    );
    expect(answer).toContain("is damaged, so it is not used");
  });
});

it("does not take a workspace that is being created for one of the first release", async () => {
  const { platform, close } = memoryPlatform();
  await platform.items.putIfAbsent({ partition: WORKSPACES, sort: "ws_new", value: "" });
  await upgradeAll(platform);
  expect(await isUpgrading(platform, "ws_new")).toBe(false);
  close();
});
