import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { Skillgate } from "../../sdk/client.js";
import { Api } from "../support/api.js";
import { cliWith, type RunningCli, scratchFolder, startCli } from "../support/cli.js";
import { json, startEndpoint } from "../support/endpoint.js";
import { EVENTUALLY, manifest, newTeam, type Team } from "../support/team.js";

// One server with a capped heap meets every case, and must still answer after each.

const folder = scratchFolder();
let server: RunningCli;
let operator: Api;
let team: Team;
let model: Awaited<ReturnType<typeof startEndpoint>>;

beforeAll(async () => {
  const megabyte = "x".repeat(2 ** 20);
  model = await startEndpoint(
    async (response) => {
      for (let sent = 0; sent < 1000 && !response.destroyed; sent++)
        await new Promise((resolve) => response.write(megabyte, resolve));
      response.end();
    },
    () => {},
  );
  const env = {
    NODE_OPTIONS: "--max-old-space-size=256",
    SKILLGATE_MODEL: "openai/endless",
    OPENAI_BASE_URL: `${model.url}/v1`,
  };
  server = startCli(["serve", "--port", "0", "--json", "--allow-host", "127.0.0.1"], { cwd: folder.path, env });
  const { url } = JSON.parse(await server.nextLine());
  operator = new Api([url], readFileSync(join(folder.path, ".skillgate/admin.key"), "utf8").trim());
});
beforeEach(async () => {
  team = await newTeam(operator);
});
afterEach(() => team.admin.post("/v1/agents", { name: "still-here" }));
afterAll(async () => {
  server.child.kill("SIGKILL");
  await Promise.all([server.ended, model.close()]);
  folder.remove();
});

const times = (count: number, make: (n: number) => any) => Array.from({ length: count }, (_, n) => make(n));
const names = (count: number) => times(count, (n) => `n${n}`);

async function runHolding(fields: object) {
  await team.tool("act", fields);
  await team.admin.ok("PATCH", "/v1/agents/support", { toolIds: ["act"] });
  return team.run();
}

it("fails a proposal whose schema would compile to gigabytes", async () => {
  const inputSchema = { dependentRequired: { a: names(12_000) } };
  const tool = JSON.stringify({ name: "t", description: "d", type: "client", inputSchema });
  const markdown = manifest("big", { inlineTools: ["TOOL"] }).replace("TOOL", tool);
  const call = await (await team.run()).call("propose_skill", { markdown });
  expect(call).toMatchObject({ status: "failed", output: expect.stringContaining("too complex to compile") });
});

it("refuses a call with millions of faults", async () => {
  const run = await runHolding({ inputSchema: { properties: { rows: { items: { required: names(12) } } } } });
  const call = await run.call("act", { rows: Array(1_300_000).fill({}) });
  expect(call).toMatchObject({ status: "refused", output: expect.stringContaining("cannot be checked") });
  expect((await run.call("act", { rows: [] })).status).toBe("authorized");
});

it("refuses huge bad bodies before zod lists their faults", async () => {
  const ones = Array(1_000_000).fill(1);
  const initialize = { jsonrpc: "2.0", id: 1, method: "initialize", params: { clientInfo: { icons: ones } } };
  for (const body of [ones, initialize])
    expect((await team.runner.send("POST", "/v1/agents/support/mcp", body)).status).toBe(413);
  const task = await team.admin.send("POST", `/v1/${team.workspaceId}/skills`, {
    static_tools: times(49_000, () => ({})),
  });
  expect(task.status).toBe(400);
  const parts = { name: "a", description: "d", body: "b", capabilities: { toolIds: ones } };
  expect((await (await team.run()).call("propose_skill", parts)).status).toBe("refused");
});

it("lists a queue of large calls without their arguments, and shows a reviewer each one whole", async () => {
  const run = await runHolding({ approvalRequired: true });
  const small = await run.call("act", { text: "short" });
  for (let n = 0; n < 40; n++) await run.call("act", { text: "x".repeat(200_000), n });
  // With the run's context, this approval is larger than any one reply.
  const body = `{"callId":"huge","name":"act","arguments":{"text":"${'\\"'.repeat(1_900_000)}","z":"END"}}`;
  const context = { note: "y".repeat(3_000_000) };
  const huge = await team.runner.post(`${(await team.run({ context })).path}/calls`, body);
  const queue = () => team.admin.get("/v1/approvals?brief=true").then(({ data }) => data);
  await expect.poll(async () => (await queue()).length, EVENTUALLY).toBe(42);
  const listed = await queue();
  expect(listed[0]).toMatchObject({ context: null, omitted: ["arguments", "context"] });
  expect(listed.filter((one) => "arguments" in one)).toMatchObject([
    { id: small.approvalId, arguments: { text: "short" } },
  ]);

  // Without `brief`, only the approval that fits no page is shortened.
  const { data: page, nextCursor } = await team.admin.get("/v1/approvals");
  expect(page[0].omitted).toEqual(["arguments", "context"]);
  expect([page[1].arguments.text.length, typeof nextCursor]).toEqual([200_000, "string"]);

  const refused = await team.admin.send("GET", `/v1/approvals/${huge.approvalId}`);
  expect([refused.status, refused.body.code]).toEqual([413, "reply_too_large"]);
  const cli = cliWith({ env: { SKILLGATE_URL: operator.url, SKILLGATE_API_KEY: team.admin.key } });
  expect((await cli.text("approvals", "show", huge.approvalId)).includes('"END"')).toBe(true);
  const approved: any = await new Skillgate({ url: operator.url, key: team.admin.key }).approvals.approve(
    huge.approvalId,
  );
  expect([approved.status, approved.arguments.text.length]).toEqual(["approved", 1_900_000]);
});

it("ends a page of large tools early, and the SDK reads on", async () => {
  const inputSchema = { description: '"'.repeat(120_000) };
  for (const name of names(30)) await team.tool(name, { inputSchema });
  expect((await team.admin.get("/v1/tools")).data).toHaveLength(16);
  const found: string[] = [];
  for await (const { name } of new Skillgate({ url: operator.url, key: team.admin.key }).tools.list()) found.push(name);
  expect(found).toEqual(names(30));
});

it("ends a page of an MCP host's tool list early, and the next has the rest", async () => {
  const http = { method: "GET", url: model.url };
  const inputSchema = { type: "object", properties: { text: { description: '"'.repeat(120_000) } } };
  for (const name of names(30)) await team.tool(name, { type: "http", http, inputSchema });
  await team.admin.ok("PATCH", "/v1/agents/support", { toolIds: names(30) });
  const pages: string[][] = [];
  let cursor: string | undefined;
  do {
    const request = { jsonrpc: "2.0", id: 1, method: "tools/list", params: { cursor } };
    const accept = "application/json, text/event-stream";
    const { body } = await team.runner.send("POST", "/v1/agents/support/mcp", request, { accept });
    const { result } = JSON.parse(/^data: (.*)/m.exec(String(body))![1]!);
    pages.push(result.tools.map(({ name }: any) => name).filter((name: string) => /^n\d+$/.test(name)));
    cursor = result.nextCursor;
  } while (cursor);
  expect(pages.map((page) => page.length)).toEqual([16, 14]);
  expect(pages.flat().sort()).toEqual(names(30).sort());
});

it("leaves the outputs that do not fit out of a run's deliveries, and the SDK fetches them", async () => {
  const run = await runHolding({});
  for (const callId of names(3)) await run.call("act", {}, callId);
  await run.next(true);
  for (const callId of names(3))
    await team.runner.post(`${run.path}/calls/${callId}/result`, { output: "x".repeat(3e6) });
  const { deliveries } = await team.runner.get(run.path);
  expect(deliveries.map(({ omitted }) => omitted)).toEqual([undefined, ["output"], ["output"]]);
  const whole = await new Skillgate({ url: operator.url, key: team.runner.key }).runs.get(run.id);
  expect(whole.deliveries.map(({ output }: any) => output.length)).toEqual([3e6, 3e6, 3e6]);
});

/** Sends all but the end of a 4 MB body, and gives the status of the answer. */
function unfinishedPost(key: string, chunked = false) {
  const socket = connect(Number(new URL(operator.url).port), "127.0.0.1").on("error", () => {});
  onTestFinished(() => void socket.destroy());
  const length = chunked ? "transfer-encoding: chunked\r\n\r\n3d0900\r\n" : "content-length: 4000000\r\n\r\n";
  socket.write(`POST /v1/runs HTTP/1.1\r\nhost: test\r\nauthorization: Bearer ${key}\r\n${length}`);
  socket.write(Buffer.alloc(3_999_000, " "));
  return new Promise<string>((resolve) => socket.once("data", (head) => resolve(String(head).split(" ")[1]!)));
}

it("answers unfinished uploads with no valid key without waiting for their end", async () => {
  const statuses = await Promise.all(times(100, (n) => unfinishedPost("none", n % 2 === 0)));
  expect(new Set(statuses)).toEqual(new Set(["401"]));
});

it("holds at most 128 MiB of unfinished uploads, and gives up on those that stall", async () => {
  const uploads = times(45, () => unfinishedPost(team.runner.key));
  await Promise.race(uploads);
  await team.run();
  const statuses = await Promise.all(uploads);
  expect(new Set(statuses)).toEqual(new Set(["408", "503"]));
  await team.run({ context: { note: "y".repeat(3_000_000) } });
});

it("cuts off a model's endless reply", async () => {
  const message = await team.runner.post(`${(await team.run()).path}/messages`, { text: "Hello." });
  expect(message).toMatchObject({ status: "failed", output: expect.stringContaining("went on past 8 MiB") });
});

it("runs 32 of 100 queued flows at once, and all of them in the end", async () => {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const flow = await startEndpoint((response) => released.then(() => json(response, {})));
  await team.admin.post("/v1/flows", { name: "ship", description: "d", target: { type: "http", url: flow.url } });
  await team.admin.post("/v1/flows/ship/publish");
  await team.admin.ok("PATCH", "/v1/agents/support", { flowIds: ["ship"] });
  const run = await team.run();
  const name = (await run.toolNames()).find((one) => one.includes("ship"))!;
  await Promise.all(names(100).map((callId) => run.call(name, {}, callId)));
  await expect.poll(() => flow.received.length, EVENTUALLY).toBe(32);
  release();
  for (const callId of names(100)) expect((await run.read(callId, 25)).status).toBe("completed");
  expect(flow.received).toHaveLength(100);
});
