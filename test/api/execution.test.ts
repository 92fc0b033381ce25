import type { ServerResponse } from "node:http";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { beforeEach, describe, expect, it } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { json, startEndpoint } from "../support/endpoint.js";
import { EVENTUALLY, newTeam, type Team } from "../support/team.js";

const SECRET = 'tok/en+"42" x';
const deployment = useDeployment();
let team: Team;

beforeEach(async () => {
  team = await newTeam(deployment.operator);
  await team.admin.ok("PUT", "/v1/secrets/TOKEN", { value: SECRET, allowedHosts: ["127.0.0.1"] });
});

async function holding(fields: object, context: object = {}) {
  await team.tool("act", fields);
  await team.admin.ok("PATCH", "/v1/agents/support", { toolIds: ["act"] });
  return team.run({ context });
}

const http = (url: string, more: object = {}) => ({ type: "http", http: { method: "POST", url, ...more } });
const withToken = { headers: { Authorization: "Bearer {{secret:TOKEN}}" } };

describe("an http tool", () => {
  it("fills the path, the context and the secret, and sends the rest as JSON", async () => {
    const shop = await startEndpoint();
    const run = await holding(http(`${shop.url}/c/{{context:customer}}/o/{order}`, withToken), { customer: "a b" });
    const call = await run.call("act", { order: "1/../2?x", note: "{{secret:TOKEN}}" }, "pay é");
    expect(call).toMatchObject({ status: "completed", output: { ok: true }, authorizedBy: { kind: "held" } });
    expect(shop.received).toMatchObject([
      {
        url: "/c/a%20b/o/1%2F..%2F2%3Fx",
        body: '{"note":"{{secret:TOKEN}}"}',
        headers: { authorization: `Bearer ${SECRET}`, "idempotency-key": `${run.id}:pay%20%C3%A9` },
      },
    ]);
  });

  it("puts a GET's arguments in the query, but never over the definition's own", async () => {
    const shop = await startEndpoint();
    const run = await holding(http(`${shop.url}/o?customer={{context:customer}}`, { method: "GET" }), { customer: 7 });
    await run.call("act", { tag: ["a", "b&c"], page: 2 });
    expect(await run.call("act", { Customer: 8 })).toMatchObject({ status: "failed", code: "invalid_arguments" });
    expect(shop.received.map(({ url }) => url)).toEqual(["/o?customer=7&page=2&tag=a&tag=b%26c"]);
  });

  it.each([
    ["a path value of ..", "/o/{order}/x", {}, { order: ".." }, "invalid_arguments"],
    ["two values that make ..", "/o/{a}{b}/x", {}, { a: ".", b: "." }, "invalid_arguments"],
    ["a missing path value", "/o/{order}", {}, {}, "invalid_arguments"],
    ["missing context", "/o/{{context:constructor}}", {}, {}, "context_missing"],
    ["a line break in a header", "/o", { headers: { "X-Who": "{{context:who}}" } }, {}, "invalid_header"],
    ["a secret that is not set", "/o?key={{secret:OTHER}}", {}, {}, "secret_missing"],
  ])("sends nothing for %s", async (_, path, more, input, code) => {
    const shop = await startEndpoint();
    const run = await holding(http(shop.url + path, more), { who: "a\r\nX-Admin: 1" });
    expect(await run.call("act", input)).toMatchObject({ status: "failed", code });
    expect(shop.received).toEqual([]);
  });

  it("refuses arguments that break the schema", async () => {
    const shop = await startEndpoint();
    const run = await holding({ ...http(shop.url), inputSchema: { type: "object", required: ["order"] } });
    expect(await run.call("act", {})).toMatchObject({ status: "refused", output: expect.stringContaining("order") });
    expect(shop.received).toEqual([]);
  });

  it("starts once among twins and repeats", async () => {
    const shop = await startEndpoint();
    const run = await holding(http(shop.url));
    await Promise.all(Array.from({ length: 8 }, () => run.call("act", { n: 1 }, "same")));
    expect((await run.read("same", 20)).status).toBe("completed");
    await run.call("act", { n: 1 }, "same");
    expect(shop.received).toHaveLength(1);
  });

  it("runs after its execution approval, and not after a denial", async () => {
    const shop = await startEndpoint();
    const run = await holding({ ...http(shop.url), approvalRequired: true });
    const [yes, no] = [await run.call("act", { n: 1 }), await run.call("act", { n: 2 })];
    expect(shop.received).toEqual([]);
    await team.admin.post(`/v1/approvals/${no.approvalId}/deny`);
    await team.approve(yes);
    expect((await run.read(yes.callId, 25)).status).toBe("completed");
    expect(shop.received.map(({ body }) => body)).toEqual(['{"n":1}']);
  });

  it("runs as an inline tool, once granted", async () => {
    const shop = await startEndpoint((response) => response.end("counted"));
    await team.skill("stock", {
      inlineTools: [{ name: "count", description: "Counts", ...http(shop.url, withToken) }],
    });
    const run = await team.run();
    await team.approve(await run.call("skill:stock"));
    await run.next();
    expect(await run.call("count")).toMatchObject({ output: "counted", authorizedBy: { kind: "approval" } });
  });

  it.each<[string, (response: ServerResponse) => unknown, string]>([
    ["an error", (response) => json(response, { why: "no such order" }, 404), "http_error"],
    ["a huge reply", (response) => response.end("x".repeat(2_000_000)), "reply_too_large"],
    ["broken JSON", (response) => response.setHeader("content-type", "application/json").end("{"), "bad_reply"],
    [
      "half a character",
      (response) => response.setHeader("content-type", "application/json").end('"\\ud800"'),
      "bad_reply",
    ],
    ["bytes that are no text", (response) => response.end(Buffer.of(0xff)), "bad_reply"],
    ["a cut connection", (response) => response.destroy(), "bad_reply"],
    ["endless redirects", (response) => response.writeHead(307, { location: "/" }).end(), "bad_reply"],
  ])("ends failed on %s", async (_, answer, code) => {
    const run = await holding(http((await startEndpoint(answer)).url));
    expect(await run.call("act")).toMatchObject({ status: "failed", code, output: expect.any(String) });
  });

  it("keeps a 64-bit id exact, both ways", async () => {
    const reply = '{"id":1234567890123456789}';
    const run = await holding(
      http((await startEndpoint((response) => response.setHeader("content-type", "application/json").end(reply))).url),
    );
    expect((await run.call("act")).output).toBe(reply);
    const { body } = await team.runner.send(
      "POST",
      `${run.path}/calls`,
      `{"callId":"c","name":"act","arguments":${reply}}`,
    );
    expect(body.code).toBe("invalid_arguments");
  });

  it("reads a reply in the charset that it names", async () => {
    const shop = await startEndpoint((response) =>
      response.setHeader("content-type", "text/plain; charset=iso-8859-1").end(Buffer.from("café", "latin1")),
    );
    expect((await (await holding(http(shop.url))).call("act")).output).toBe("café");
  });

  it("does not send a DELETE again after a 302", async () => {
    const shop = await startEndpoint((response) => response.writeHead(302, { location: "/" }).end());
    expect((await (await holding(http(shop.url, { method: "DELETE" }))).call("act")).code).toBe("bad_reply");
    expect(shop.received).toHaveLength(1);
  });

  it("says that nothing was done where the tool is down", async () => {
    const gone = await startEndpoint();
    await gone.close();
    const run = await holding(http(gone.url));
    expect(await run.call("act")).toMatchObject({
      code: "unreachable",
      output: expect.stringContaining("nothing was done"),
    });
  });
});

describe("secrets and the guard", () => {
  it.each([200, 500])("removes a secret that a %i echoes, from the call and from the log", async (status) => {
    const echo = await startEndpoint((response, { headers, url }) =>
      json(response, { headers, url, [SECRET]: btoa(SECRET) }, status),
    );
    const run = await holding(http(`${echo.url}/?key={{secret:TOKEN}}`, withToken));
    const call = await run.call("act");
    const everything = JSON.stringify([
      call,
      await run.events(),
      await team.admin.get("/v1/events"),
      await team.admin.get("/v1/secrets"),
    ]);
    expect(everything).toContain("[redacted]");
    expect(everything).not.toMatch(/tok\/en|tok%2Fen|dG9rL2Vu/);
  });

  it("sends a secret only to its hosts, and not once it is deleted", async () => {
    const shop = await startEndpoint();
    const run = await holding(http(shop.url, withToken));
    await team.admin.ok("PUT", "/v1/secrets/TOKEN", { value: SECRET, allowedHosts: ["API.shop.example:443"] });
    expect((await team.admin.get("/v1/secrets")).data).toMatchObject([
      { name: "TOKEN", allowedHosts: ["api.shop.example"] },
    ]);
    expect((await run.call("act")).code).toBe("secret_not_allowed");
    await team.admin.ok("DELETE", "/v1/secrets/TOKEN");
    expect((await run.call("act")).code).toBe("secret_missing");
    expect(shop.received).toEqual([]);
  });

  it("keeps the definition's headers from another origin", async () => {
    const other = await startEndpoint();
    const shop = await startEndpoint((response) => response.writeHead(307, { location: other.url }).end());
    const run = await holding(http(shop.url, { headers: { "X-Shop": "{{secret:TOKEN}}" } }));
    expect((await run.call("act")).status).toBe("completed");
    expect(other.received[0]!.headers).not.toHaveProperty("x-shop");
  });

  it.each(["directly", "by a redirect"])("refuses a name that resolves to loopback, %s", async (way) => {
    const inner = await startEndpoint();
    const location = `http://localhost:${inner.port}/`;
    const shop = await startEndpoint((response) => response.writeHead(302, { location }).end());
    const run = await holding(http(way === "directly" ? location : shop.url));
    expect(await run.call("act")).toMatchObject({
      code: "host_not_allowed",
      output: expect.stringContaining("--allow-host"),
    });
    expect(inner.received).toEqual([]);
  });
});

describe("an mcp tool", () => {
  async function startMcpServer() {
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: "stock", version: "1" });
      server.registerTool("count", { inputSchema: fromJsonSchema({ type: "object" }) }, async ({ shelf }: any) => ({
        content: [{ type: "text", text: shelf === "all" ? "x".repeat(2_000_000) : `3 on ${shelf} ${SECRET}` }],
        isError: shelf === "none",
      }));
      return server;
    });
    return startEndpoint(async (response, { method, headers, body }) => {
      const reply = await handler.fetch(
        new Request("http://127.0.0.1/mcp", { method, headers: headers as any, body: body || undefined }),
      );
      response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(Buffer.from(await reply.arrayBuffer()));
    });
  }

  it("calls the remote tool once, with the secret, and words its failures", async () => {
    const remote = await startMcpServer();
    const run = await holding({ type: "mcp", mcp: { url: remote.url, tool: "count", ...withToken } });
    const ended = async (input: object) => run.read((await run.call("act", input)).callId, 25);
    expect(await ended({ shelf: "north" })).toMatchObject({ status: "completed", output: "3 on north [redacted]" });
    const calls = remote.received.filter(({ body }) => body.includes("tools/call"));
    expect(calls).toMatchObject([
      { headers: { authorization: `Bearer ${SECRET}`, "idempotency-key": `${run.id}:call-1` } },
    ]);
    expect(await ended({ shelf: "none" })).toMatchObject({ status: "failed", code: "tool_error" });
    expect(await ended({ shelf: "all" })).toMatchObject({ status: "failed", code: "reply_too_large" });
    await team.admin.ok("PATCH", "/v1/tools/act", { mcp: { url: remote.url, tool: "missing" } });
    expect((await ended({})).status).toBe("failed");
    await team.admin.ok("PATCH", "/v1/tools/act", { mcp: { url: `http://localhost:${remote.port}`, tool: "count" } });
    expect((await ended({})).code).toBe("host_not_allowed");
  });

  it("says with which status the server refused to connect", async () => {
    const locked = await startEndpoint((response) => response.writeHead(401).end());
    const run = await holding({ type: "mcp", mcp: { url: locked.url, tool: "count" } });
    expect((await run.read((await run.call("act")).callId, 25)).output).toContain(
      "answered 401, so nothing was called",
    );
  });

  it("ends failed where the server speaks no MCP", async () => {
    const page = await startEndpoint((response) => response.setHeader("content-type", "text/html").end("<p>Hello"));
    const run = await holding({ type: "mcp", mcp: { url: page.url, tool: "count" } });
    expect(await run.read((await run.call("act")).callId, 25)).toMatchObject({
      status: "failed",
      code: "mcp_error",
      output: expect.stringContaining("so nothing was called"),
    });
  });
});

describe("a flow", () => {
  async function holdingFlow(url: string) {
    await team.admin.post("/v1/flows", { name: "ship", description: "Ships", target: { type: "http", url } });
    await team.admin.post("/v1/flows/ship/publish");
    await team.admin.ok("PATCH", "/v1/agents/support", { flowIds: ["ship"] });
    return team.run();
  }

  it("runs as last published, outlasts its request, and is delivered if the turn has moved on", async () => {
    const held: ServerResponse[] = [];
    const depot = await startEndpoint((response) => held.push(response));
    const run = await holdingFlow(`${depot.url}/published`);
    await team.admin.ok("PATCH", "/v1/flows/ship", { target: { type: "http", url: `${depot.url}/draft` } });
    expect((await team.runner.send("POST", `${run.path}/calls`, { callId: "f", name: "flow:ship" })).status).toBe(202);
    await expect.poll(() => held, EVENTUALLY).toHaveLength(1);
    expect((await team.runner.send("POST", `${run.path}/calls/f/cancel`)).status).toBe(409);
    expect((await team.runner.send("POST", `${run.path}/calls/f/result`, { output: "forged" })).status).toBe(409);
    await run.next();
    json(held[0]!, { shipped: true });
    expect((await run.read("f", 25)).output).toEqual({ shipped: true });
    expect((await run.next()).deliveries).toMatchObject([{ callId: "f", status: "completed" }]);
    expect(depot.received.map(({ url }) => url)).toEqual(["/published"]);
  });

  it("ends outcome_unknown once its worker is past the deadline, and a late result changes nothing", async () => {
    const held: ServerResponse[] = [];
    const run = await holdingFlow((await startEndpoint((response) => held.push(response))).url);
    await run.call("flow:ship", {}, "f");
    await expect.poll(() => held, EVENTUALLY).toHaveLength(1);
    deployment.advance(15 * 60_000);
    expect(await run.read("f")).toMatchObject({ status: "failed", code: "outcome_unknown" });
    json(held[0]!, {});
    expect((await run.call("flow:ship", {}, "f")).code).toBe("outcome_unknown");
    expect(held).toHaveLength(1);
  });

  it("cannot name a state machine that the stack was not granted", async () => {
    const target = { type: "stateMachine", arn: "arn:aws:states:us-east-1:123456789012:stateMachine:other" };
    expect((await team.admin.send("POST", "/v1/flows", { name: "f", description: "d", target })).body.code).toBe(
      "state_machine_not_granted",
    );
  });
});
