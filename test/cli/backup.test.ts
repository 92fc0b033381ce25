import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { entriesOf, inspect } from "../../cli/backup/inspect.js";
import { openSecrets } from "../../cli/backup/secrets.js";
import { authenticate } from "../../functions/api/authentication.js";
import { projectWorkspace } from "../../functions/relay/workspace.js";
import { restore } from "../../shared/backup/restore.js";
import { openEmbeddedPlatform } from "../../shared/platform/embedded/platform.js";
import { restoringKey } from "../../shared/store/layout.js";
import { relayMarked } from "../../shared/store/marked-commits.js";
import type { Api } from "../support/api.js";
import { RESOURCES } from "../support/aws/cloud.js";
import { startFleet } from "../support/aws/fleet.js";
import { cliWith, scratchFolder } from "../support/cli.js";
import { startEndpoint } from "../support/endpoint.js";
import { scriptModel } from "../support/models.js";
import { startProvider } from "../support/scripted-provider.js";
import { startServer, type TestServer } from "../support/server.js";
import { Driver, EVENTUALLY, newTeam, type Team } from "../support/team.js";

const DAY = 24 * 60 * 60 * 1000;
const FILE = Buffer.from(Array.from({ length: 900_000 }, (_, index) => index % 251));
const SAID = 'private 😀 \u2028 "\\'.repeat(4000);
const scratch = scratchFolder();
const cli = cliWith({ cwd: scratch.path });
const secondProcess = cliWith({ cwd: scratch.path, ownProcess: true });
const at = (name: string) => join(scratch.path, name);
const closers: (() => Promise<void>)[] = [];
let server: TestServer;
let team: Team;
let endpoint: Awaited<ReturnType<typeof startEndpoint>>;
let story: { skillId: string; talk: string; toDecide: any; toExpire: any; checkpoint: any; events: any[] };

const hooks = () => endpoint.received.filter(({ url }) => url === "/hook").map(({ body }) => JSON.parse(body));
const eventsOf = async (api: Api) => (await api.get("/v1/events?limit=1000")).data;

beforeAll(async () => {
  server = await startServer({ allowedHosts: ["127.0.0.1"] });
  endpoint = await startEndpoint(undefined, (close) => closers.push(close));
  const model = await startProvider("First answer.");
  closers.push(model.close, server.close);
  server.platform.config.environment = { SKILLGATE_MODEL: "openai/scripted", OPENAI_BASE_URL: model.baseURL };
  team = await newTeam(server.admin);
  const { admin, runner } = team;
  await admin.ok("PUT", "/v1/secrets/SHOP", { value: "shop-password", allowedHosts: ["127.0.0.1"] });
  const subscription = await admin.post("/v1/subscriptions", { url: `${endpoint.url}/hook`, types: ["run_started"] });
  const http = { method: "POST", url: `${endpoint.url}/refund`, headers: { authorization: "{{secret:SHOP}}" } };
  await team.tool("refund", { type: "http", http });
  const skill = await team.skill(
    "refunds",
    { toolIds: ["refund"] },
    { files: [{ path: "a.bin", content: FILE.toString("base64") }] },
  );
  const talk = await team.run({ subject: "u-7" });
  await runner.post(`${talk.path}/messages`, { text: SAID });
  await admin.post("/v1/erasures", { runId: (await team.run({ subject: "gone-user" })).id });
  const pause = async () => {
    const run = await team.run();
    return { runId: run.id, ...(await run.call("skill:refunds")) };
  };
  const [toDecide, toExpire] = [await pause(), await pause()];
  await relayMarked(server.platform.items, team.workspaceId);
  const [checkpoint, events] = [await admin.get("/v1/audit/checkpoint"), await eventsOf(admin)];
  await vi.waitUntil(async () => (await admin.get(`/v1/subscriptions/${subscription.id}`)).lag === 0, EVENTUALLY);
  story = { skillId: skill.id, talk: talk.id, toDecide, toExpire, checkpoint, events };
  await cli.text("backup", "team.jsonl", "--data", server.dataDir, "--key", admin.key);
});
afterAll(async () => {
  for (const close of closers) await close();
  scratch.remove();
});

async function serve(folder: string, now?: () => number) {
  const restored = await startServer({ dataDir: at(folder), allowedHosts: ["127.0.0.1"], now });
  onTestFinished(restored.close);
  return { ...restored, team: restored.admin.as(team.admin.key) };
}

async function expectTheSame(admin: Api) {
  expect(await admin.get("/v1/audit/checkpoint")).toEqual(story.checkpoint);
  expect(await eventsOf(admin)).toEqual(story.events);
  for (const path of ["/v1/runs", "/v1/usage", "/v1/keys", "/v1/skills", `/v1/runs/${story.talk}/events`])
    expect(await admin.get(path), path).toEqual(await team.admin.get(path));
  expect(FILE.equals(await admin.get(`/v1/skills/${story.skillId}/versions/1/files/a.bin`))).toBe(true);
}

async function expectItWorks(admin: Api, advance: (milliseconds: number) => void) {
  const before = hooks().length;
  const run = new Driver(admin.as(team.runner.key), story.toDecide.runId);
  await admin.post(`/v1/approvals/${story.toDecide.approvalId}/approve`);
  await run.next();
  expect((await run.call("refund", {}, "after")).status).toBe("completed");
  expect(endpoint.received.findLast(({ url }) => url === "/refund")?.headers.authorization).toBe("shop-password");

  const { id } = await admin.post("/v1/runs", { agentId: "support" });
  await expect
    .poll(
      () =>
        hooks()
          .slice(before)
          .map(({ data }) => data.runId),
      EVENTUALLY,
    )
    .toEqual([id]);
  expect((await admin.post("/v1/erasures", { subject: "u-7" })).runIds).toEqual([story.talk]);

  advance(DAY + 1000);
  const expired = async () =>
    (await admin.get("/v1/events?type=approval_expired")).data.map(({ data }: any) => data.approvalId);
  await expect.poll(expired, EVENTUALLY).toEqual([story.toExpire.approvalId]);
}

it("writes an owner-only file with no secret, key or erased text in it", () => {
  const text = readFileSync(at("team.jsonl"), "utf8");
  expect(JSON.parse(text.slice(0, text.indexOf("\n")))).toMatchObject({
    version: 2,
    rootHash: story.checkpoint.rootHash,
  });
  for (const hidden of ["shop-password", "PRIVATE KEY", "whsec_", `${endpoint.url}/hook`, team.admin.key, "gone-user"])
    expect(text.includes(hidden), hidden).toBe(false);
  if (process.platform !== "win32") expect(statSync(at("team.jsonl")).mode & 0o777).toBe(0o600);
});

it("moves a workspace from SQLite to DynamoDB and back, with the same log, and all of it works on both", async () => {
  const ahead = { aws: 0, back: 0 };
  const fleet = await startFleet(() => Date.now() + ahead.aws);
  onTestFinished(fleet.close);
  fleet.cloud.stacks.set("Skillgate", [
    ["skillgate:ApiUrl", fleet.admin.url],
    ["skillgate:TableName", RESOURCES.table],
    ["skillgate:BucketName", RESOURCES.bucket],
    ["skillgate:BusName", RESOURCES.bus],
    ["skillgate:StateMachineArn", RESOURCES.stateMachine],
    ["skillgate:SecretPrefix", RESOURCES.secretPrefix],
  ]);
  const aws = cliWith({ cwd: scratch.path, env: fleet.cloud.variables });
  await aws.text("restore", "team.jsonl", "--stack", "Skillgate");
  const onAws = fleet.admin.as(team.admin.key);
  await expectTheSame(onAws);
  expect(fleet.cloud.stateMachine.executions.size).toBe(2);

  const viaApi = await cli.json("backup", "api.jsonl", "--url", onAws.url, "--key", onAws.key);
  expect(viaApi).toMatchObject({ rootHash: story.checkpoint.rootHash, missingSecrets: { length: 3 } });
  expect((await cli.run("restore", "api.jsonl", "--data", "never")).stderr).toContain(
    "lacks these secrets: secrets/SHOP",
  );
  await aws.text(
    "backup",
    "aws.jsonl",
    "--stack",
    "Skillgate",
    "--workspace",
    team.workspaceId,
    "--secrets-key",
    "aws.key",
  );
  await aws.text("rebuild", "--stack", "Skillgate");
  await expectTheSame(onAws);
  expect(fleet.cloud.bus.accepted.filter(({ Detail }) => Detail.includes(team.workspaceId))).toEqual([]);
  await expectItWorks(onAws, (milliseconds) => (ahead.aws += milliseconds));

  await cli.text("restore", "aws.jsonl", "--data", "back");
  const back = await serve("back", () => Date.now() + ahead.back);
  await expectTheSame(back.team);
  const model = await scriptModel(back, "Second answer.");
  await back.team.post(`/v1/runs/${story.talk}/messages`, { text: "And now?" });
  expect(JSON.stringify(model.last.body)).toMatch(/private.*First answer.*And now/s);
  await expectItWorks(back.team, (milliseconds) => (ahead.back += milliseconds));
}, 400_000);

it("cuts the log while it is written to, misses nothing that was answered, and keeps the admin key", async () => {
  await server.admin.post("/v1/agents", { name: "busy" });
  const answered: string[] = [];
  const start = async () => answered.push((await server.admin.post("/v1/runs", { agentId: "busy" })).id);
  for (let count = 0; count < 150; count++) await start();
  let writing = true;
  const writer = (async () => {
    while (writing) await start();
  })();
  const { size, rootHash } = await secondProcess
    .json("backup", "busy.jsonl", "--data", server.dataDir)
    .finally(() => (writing = false));
  await writer;
  await cli.text("restore", "busy.jsonl", "--data", "busy");
  expect((await cli.json("backup", "stopped.jsonl", "--data", "busy")).rootHash).toBe(rootHash);
  const { admin, adminKey } = await serve("busy");
  expect(adminKey).toBe(server.adminKey);
  expect(await admin.get("/v1/audit/checkpoint")).toMatchObject({ size, rootHash });
  expect(await eventsOf(admin)).toEqual((await eventsOf(server.admin)).slice(0, size));
  expect((await admin.get(`/v1/runs/${answered[149]}`)).status).toBe("open");
});

it.each<[string, (text: string) => string]>([
  ["truncated", (text) => text.slice(0, text.lastIndexOf('{"type":"end"'))],
  ["cut short", (text) => text.slice(0, text.length / 2)],
  ["checksum does not match", (text) => text.replace('"name":"team"', '"name":"mate"')],
  ["payload does not match", (text) => text.replace("u-7", "u-8")],
  ["format 3, which needs a newer", (text) => text.replace('"version":2', '"version":3')],
  ["run_paused version 1, which needs a newer", (text) => text.replace('"type":"run_erased"', '"type":"run_paused"')],
  ["more after its end", (text) => text + text],
  ["not a Skillgate backup", () => "name,size\n"],
  ["empty", () => ""],
  ["--secrets-key", (text) => text.replace("secrets.key", "elsewhere.key")],
])("says %j, and makes nothing", async (message, change) => {
  scratch.write({ "bad.jsonl": change(readFileSync(at("team.jsonl"), "utf8")) });
  expect(await cli.run("restore", "bad.jsonl", "--data", "never")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(at("never"))).toBe(false);
});

it("reads a file that Windows saved, leaves secrets out only when told, and never restores over a workspace", async () => {
  scratch.write({ "saved.jsonl": `\ufeff${readFileSync(at("team.jsonl"), "utf8").replaceAll("\n", "\r\n")}\r\n` });
  expect((await cli.run("restore", "saved.jsonl", "--data", "bare", "--without-secrets")).stderr).toContain(
    "left out: secrets/SHOP,",
  );
  expect((await cli.run("restore", "team.jsonl", "--data", "bare")).stderr).toContain("already holds");
  expect((await secondProcess.run("restore", "team.jsonl", "--data", server.dataDir)).stderr).toContain(
    "Another process",
  );
  const { team: admin } = await serve("bare");
  expect(await eventsOf(admin)).toEqual(story.events);
  expect((await admin.send("GET", "/v1/audit/checkpoint")).body.code).toBe("signing_key_lost");
});

it("replaces no other file, and needs both scopes", async () => {
  scratch.write({ "notes.txt": "mine" });
  expect((await cli.run("backup", "notes.txt", "--data", server.dataDir)).stderr).toContain("not replaced");
  for (const scope of ["ADMIN", "AUDIT:READ"]) {
    const { key } = await server.admin.post("/v1/keys", { name: scope, scopes: [scope] });
    expect((await cli.run("backup", "no.jsonl", "--url", server.url, "--key", key)).stderr).toContain(
      "needs a key with",
    );
  }
  expect(readdirSync(scratch.path).filter((name) => name.startsWith("no."))).toEqual([]);
  expect((await server.admin.send("GET", "/v1/backup?cursor=x")).status).toBe(400);
});

it.each(["#run_", "#ledger", "workspaces"])(
  "finishes a restore that stopped at %s when it is run again",
  async (last) => {
    const folder = `half-${last}`;
    const platform = openEmbeddedPlatform(at(folder), { allowedHosts: [] });
    const put = platform.items.putIfAbsent.bind(platform.items);
    vi.spyOn(platform.items, "putIfAbsent").mockImplementation((item) =>
      item.partition.includes(last) ? Promise.reject(new Error("crash")) : put(item),
    );
    const backup = await inspect(at("team.jsonl"));
    const job = (checksum: string) => ({
      header: backup.header,
      checksum,
      entries: entriesOf(at("team.jsonl"), ""),
      secrets: openSecrets(backup, {}).values,
      project: () => projectWorkspace(platform, team.workspaceId),
    });
    await expect(restore(platform, job(backup.end.sha256))).rejects.toThrow("crash");
    const signIn = authenticate(platform, { authorization: `Bearer ${team.admin.key}` });
    // Keys work only once the whole log is in.
    expect(await signIn.then(Boolean, () => false)).toBe(last === "workspaces");
    await expect(restore(platform, job("another"))).rejects.toThrow("Another backup");
    platform.close();
    await cli.text("restore", "team.jsonl", "--data", folder);
    await expectTheSame((await serve(folder)).team);
  },
);

it("does not serve a folder whose first workspace is half restored", async () => {
  const platform = openEmbeddedPlatform(at("unfinished"), { allowedHosts: [] });
  await platform.items.putIfAbsent({ ...restoringKey("ws_default"), value: "" });
  platform.close();
  await expect(serve("unfinished")).rejects.toThrow('Run "skillgate restore" again');
});
