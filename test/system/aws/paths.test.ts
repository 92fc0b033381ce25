import { createHash } from "node:crypto";
import { SecretsManager } from "@aws-sdk/client-secrets-manager";
import { SFN } from "@aws-sdk/client-sfn";
import { describe, expect, it } from "vitest";
import { json, startEndpoint } from "../../support/endpoint.js";
import { type Driver, manifest, newTeam } from "../../support/team.js";
import { type Cloud, FLOW_MACHINE, useCloud } from "./cloud.js";
import { ACCOUNT } from "./moto.js";

const deploy = useCloud();

const called = (cloud: Cloud, by: string) =>
  cloud.actions.filter(({ caller }) => caller === by).map(({ name }) => name);

/** The API waits a while for the worker, so events must be delivered while the request is open. */
async function untilEnded(cloud: Cloud, run: Driver, calls: number) {
  const ended = async () => {
    await cloud.deliver();
    return run.events("call_ended");
  };
  await expect.poll(ended, { timeout: 120_000 }).toHaveLength(calls);
}

describe("events, as deployed", () => {
  it("reach a subscribed queue as the log serves them, and only commits wake the relay", async () => {
    const cloud = await deploy();
    const team = await newTeam(cloud.operator);
    await team.skill("tone");
    const run = await team.run();
    await run.call("skill:tone");
    await run.call("propose_skill", { markdown: manifest("notes") });
    await cloud.deliver();

    const { data } = await team.admin.get("/v1/events?type=agent_skill_loaded,agent_skill_proposed");
    const messages = await cloud.receive("audit");
    expect(messages.map((each) => each["detail-type"]).sort()).toEqual(["agent_skill_loaded", "agent_skill_proposed"]);
    expect(messages.map(({ detail }) => detail).sort((a, b) => a.position - b.position)).toEqual(data);

    const woken = cloud.invocations
      .flatMap(({ event }) => event.Records ?? [])
      .map(({ dynamodb }) => dynamodb.Keys.pk.S);
    expect(new Set(woken)).toEqual(
      new Set(["ws_default#catalog", `${team.workspaceId}#catalog`, `${team.workspaceId}#${run.id}`]),
    );
    const metric = JSON.parse(cloud.functions.relay!.output.find((line) => line.includes("RelayLagSeconds"))!);
    expect(metric.table).toBe(cloud.outputs.TableName);
    expect(metric._aws.CloudWatchMetrics).toMatchObject([{ Namespace: "Skillgate", Dimensions: [["table"]] }]);
  });

  it("are announced by the sweep when the stream's records are lost", async () => {
    const cloud = await deploy();
    const team = await newTeam(cloud.operator);
    await team.skill("tone");
    await (await team.run()).call("skill:tone");
    await cloud.loseRecords();
    await cloud.deliver();
    expect(await cloud.receive("audit")).toEqual([]);

    await cloud.functions.sweep!.invoke({});
    expect(await cloud.receive("audit")).toMatchObject([{ "detail-type": "agent_skill_loaded" }]);
    expect(called(cloud, "sweep")).toContain("events:PutEvents");
  });
});

describe("roles, as deployed", () => {
  it("allow uploads, large payloads, secrets, tools, flows and MCP, and refuse what is another's", async () => {
    const cloud = await deploy();
    const shop = await startEndpoint();
    const team = await newTeam(cloud.operator);

    const content = Buffer.from("7%");
    const digest = `sha256:${createHash("sha256").update(content).digest("hex")}`;
    const { uploads } = await team.admin.post("/v1/uploads", { files: [{ digest, size: content.length }] });
    expect((await fetch(uploads[0].url, { method: "PUT", headers: uploads[0].headers, body: content })).ok).toBe(true);
    await team.skill("rates", undefined, { files: [{ path: "rates.txt", digest }] });

    await team.admin.ok("PUT", "/v1/secrets/TOKEN", { value: "open-sesame", allowedHosts: ["127.0.0.1"] });
    const request = { url: shop.url, headers: { authorization: "{{secret:TOKEN}}" } };
    await team.tool("refund", { type: "http", http: { method: "POST", ...request } });
    const targets = { ship: { type: "http", ...request }, count: { type: "stateMachine", arn: FLOW_MACHINE } };
    for (const [name, target] of Object.entries(targets)) {
      await team.admin.post("/v1/flows", { name, description: `Does ${name}.`, target });
      await team.admin.post(`/v1/flows/${name}/publish`);
    }
    await team.admin.ok("PATCH", "/v1/agents/support", { toolIds: ["refund"], flowIds: Object.keys(targets) });
    await new SFN(cloud.connection).createStateMachine({
      name: FLOW_MACHINE.split(":").at(-1),
      roleArn: `arn:aws:iam::${ACCOUNT}:role/flow`,
      definition: JSON.stringify({
        StartAt: "Count",
        States: { Count: { Type: "Pass", Result: { boxes: 3 }, End: true } },
      }),
    });

    const run = await team.run();
    expect((await run.call("refund", { note: "x".repeat(40_000) })).status).toBe("completed");
    await Promise.all([run.call("flow:ship"), run.call("flow:count", {}, "count"), untilEnded(cloud, run, 3)]);
    expect(await run.read("count")).toMatchObject({ status: "completed", output: { boxes: 3 } });

    const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "refund", arguments: {} } };
    const accept = { accept: "application/json, text/event-stream" };
    const reply = await team.runner.send("POST", `/v1/agents/support/mcp?runId=${run.id}`, message, accept);
    expect(reply.status).toBe(200);
    expect(shop.received.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill("open-sesame"));
    await team.admin.ok("DELETE", "/v1/secrets/TOKEN");

    expect(called(cloud, "api")).toEqual(expect.arrayContaining(["s3:PutObject", "secretsmanager:DeleteSecret"]));
    expect(called(cloud, "mcp")).toContain("secretsmanager:GetSecretValue");
    expect(called(cloud, "worker")).toEqual(
      expect.arrayContaining(["secretsmanager:GetSecretValue", "states:DescribeExecution"]),
    );

    // The check that follows each test can fail.
    const resourceOf = (action: string) => cloud.actions.find(({ name }) => name === action)!.resource;
    const secret = resourceOf("secretsmanager:GetSecretValue");
    expect([
      cloud.mayDo("relay", "secretsmanager:GetSecretValue", secret),
      cloud.mayDo("worker", "secretsmanager:PutSecretValue", secret),
      cloud.mayDo("worker", "states:StartExecution", cloud.outputs.StateMachineArn!),
      cloud.mayDo("worker", "events:PutEvents", resourceOf("events:PutEvents")),
      cloud.mayDo("api", "s3:DeleteObject", resourceOf("s3:PutObject")),
    ]).not.toContain(true);
  });

  it("let only the worker read a model's key, and its bundle calls the model", async () => {
    const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: "Three boxes." } }];
    const model = await startEndpoint((response) =>
      json(response, { choices, usage: { prompt_tokens: 9, completion_tokens: 3 } }),
    );
    const cloud = await deploy({ variables: { OPENAI_BASE_URL: model.url } });
    const Name = `${cloud.outputs.SecretPrefix}models/OPENAI_API_KEY`;
    await new SecretsManager(cloud.connection).createSecret({ Name, SecretString: '{"value":"model-key"}' });

    const team = await newTeam(cloud.operator);
    const { id } = await team.admin.post(`/v1/${team.workspaceId}/skills`, {
      slug: "count",
      name: "Count",
      description: "Counts boxes.",
      input_schema: { type: "object" },
      execution_tier: "direct",
      model: "openai/small",
    });
    await team.admin.post("/v1/skills/bind", { agentId: team.agent.id, skillId: id });
    const run = await team.run();
    await Promise.all([run.call("skill:count", {}, "count"), untilEnded(cloud, run, 1)]);
    expect(await run.read("count")).toMatchObject({ status: "completed", output: "Three boxes." });
    expect(model.received).toMatchObject([{ headers: { authorization: "Bearer model-key" } }]);

    const { name, resource } = cloud.actions.find((action) => action.resource.includes(Name))!;
    expect(Object.keys(cloud.functions).filter((each) => cloud.mayDo(each, name, resource))).toEqual(["worker"]);
  });

  it("allow a webhook, a signed checkpoint, a backup and an erasure", async () => {
    const cloud = await deploy();
    const receiver = await startEndpoint();
    const team = await newTeam(cloud.operator);
    await team.admin.post("/v1/subscriptions", { url: receiver.url, types: ["agent_skill_loaded"] });
    await team.skill("tone");
    const run = await team.run({ context: { note: "x".repeat(40_000) } });
    await run.call("skill:tone");
    await cloud.deliver();
    expect(receiver.received.map(({ body }) => JSON.parse(body).type)).toEqual(["agent_skill_loaded"]);
    expect(called(cloud, "webhooks")).toContain("secretsmanager:GetSecretValue");

    await team.admin.get("/v1/backup");
    await team.admin.get("/v1/audit/checkpoint");
    expect(cloud.actions.map(({ resource }) => resource)).toContainEqual(expect.stringContaining("/signing/"));
    expect(await team.admin.post("/v1/erasures", { runId: run.id })).toMatchObject({ status: "erased" });
    expect(called(cloud, "api")).toContain("s3:DeleteObject");
  });
});
