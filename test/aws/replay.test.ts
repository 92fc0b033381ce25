import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { relayWorkspace } from "../../functions/relay/workspace.js";
import { Cloud } from "../support/aws/cloud.js";
import { outcome } from "../support/contract.js";
import { directOperator } from "../support/memory.js";
import { startReceiver, upTo } from "../support/receiver.js";
import { newTeam, type Team } from "../support/team.js";

const context: any = { awsRequestId: "request", getRemainingTimeInMillis: () => 900_000 };
let cloud: Cloud;
let team: Team;

const relay = (...streams: string[]) => relayWorkspace(cloud.platform(), team.workspaceId, streams);

beforeAll(async () => {
  cloud = await Cloud.start();
  for (const [name, value] of Object.entries(cloud.variables)) vi.stubEnv(name, value);
  vi.stubEnv("SKILLGATE_ALLOWED_HOSTS", "127.0.0.1");
  team = await newTeam(await directOperator(cloud.platform()));
  await team.tool("refund");
  await team.skill("refunds", { toolIds: ["refund"] });
  const run = await team.run();
  await run.call("skill:refunds");
  await relay(run.id);
});
afterAll(() => cloud.close());

it("publishes the very same events again, with a mark on the envelope", async () => {
  const first = cloud.bus.accepted.splice(0).sort(byPosition);
  expect(first.filter(({ Resources }) => Resources)).toEqual([]);
  const replay = (span: object) => team.admin.send("POST", "/v1/events/replay", span);
  expect((await replay({ from: 3 })).body).toEqual({
    published: first.length - 2,
    to: first.length,
    nextFrom: null,
    warnings: [],
  });
  const again = cloud.bus.accepted.splice(0).sort(byPosition);
  expect(again).toEqual(first.slice(2).map((entry) => ({ ...entry, Resources: ["skillgate:replay"] })));

  await replay({ from: 1, to: 3, types: ["key_created"] });
  expect(cloud.bus.accepted.splice(0)).toMatchObject([first[1]!]);
  for (const span of [{ from: 0 }, { from: 999 }, { from: 3, to: 2 }, { from: 1, types: ["skill_made"] }]) {
    expect(await outcome(replay(span))).toBe("400 invalid_request");
  }
});

it("is dropped by Skillgate's own functions before they call anything", async () => {
  await team.admin.post("/v1/events/replay", { from: 1, types: ["approval_requested"] });
  const [{ Detail, Resources: resources }] = cloud.bus.accepted.splice(0) as any;
  const approval: any = (await import("../../functions/approval/lambda.js")).handler;
  const worker: any = (await import("../../functions/worker/lambda.js")).handler;
  const intercept = vi.spyOn(cloud, "intercept");
  for (const handler of [approval, worker]) await handler({ detail: JSON.parse(Detail), resources }, context);
  expect(intercept).not.toHaveBeenCalled();
  await approval({ detail: JSON.parse(Detail), resources: [] }, context);
  expect(cloud.stateMachine.executions.size).toBe(1);
});

it("wakes the webhooks function under a source that no subscriber's rule matches", async () => {
  const receiver = await startReceiver();
  await team.admin.post("/v1/subscriptions", { url: receiver.url, after: 0 });
  await relay();
  const wakeUps = cloud.bus.accepted.filter(({ Source }) => Source !== "skillgate");
  expect(wakeUps).toMatchObject([{ Source: "skillgate.webhooks", DetailType: "delivery_due" }]);
  const webhooks: any = (await import("../../functions/webhooks/lambda.js")).handler;
  await webhooks({ detail: JSON.parse(wakeUps[0]!.Detail) }, context);
  expect(receiver.positions()).toEqual(upTo((await team.admin.get("/v1/events")).head));
});

function byPosition(one: { Detail: string }, other: { Detail: string }) {
  return JSON.parse(one.Detail).position - JSON.parse(other.Detail).position;
}
