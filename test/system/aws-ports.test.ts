import {
  CreateEventBusCommand,
  EventBridgeClient,
  PutRuleCommand,
  PutTargetsCommand,
} from "@aws-sdk/client-eventbridge";
import { CreateBucketCommand, S3Client } from "@aws-sdk/client-s3";
import {
  CreateStateMachineCommand,
  DescribeExecutionCommand,
  ListExecutionsCommand,
  SFNClient,
} from "@aws-sdk/client-sfn";
import { CreateQueueCommand, ReceiveMessageCommand, SQSClient } from "@aws-sdk/client-sqs";
import { afterAll, beforeAll, expect, it } from "vitest";
import { awsPlatform } from "../../shared/platform/aws/platform.js";
import type { Entry, Platform } from "../../shared/platform/ports.js";
import { blobsContract, itemsContract, secretsContract } from "../ports/contract.js";
import { createTable } from "../support/aws/table.js";
import { ACCOUNT, connectionTo, type Moto, REGION, startMoto } from "./aws/moto.js";

const name = "skillgate";
const stateMachine = `arn:aws:states:${REGION}:${ACCOUNT}:stateMachine:${name}`;
let moto: Moto;
let target: ReturnType<typeof connectionTo>;
let platform: Platform;

beforeAll(async () => {
  // Its engine stays off, so it has no task to send.
  moto = await startMoto(0);
  target = connectionTo(moto.url);
  await createTable(target, name);
  await new S3Client(target).send(new CreateBucketCommand({ Bucket: name }));
  const resources = { table: name, bucket: name, bus: name, stateMachine, secretPrefix: name };
  platform = awsPlatform(
    { ...resources, config: { allowedHosts: [] } },
    { ...target, attemptMs: 60_000, callMs: 200_000 },
  );
});
afterAll(() => moto.stop());

itemsContract(() => platform.items, { atomic: false });
blobsContract(
  () => platform.blobs,
  () => "",
  { checksUploads: false },
);
secretsContract(() => platform.secrets);

it("serves a download from its URL", async () => {
  await platform.blobs.put("blobs/file", Buffer.from("bytes"));
  const response = await fetch(await platform.blobs.downloadUrl!("blobs/file"));
  expect(await response.text()).toBe("bytes");
});

it("publishes more events than one call takes, so that a rule can choose by type", async () => {
  const [events, queues] = [new EventBridgeClient(target), new SQSClient({ ...target, useQueueUrlAsEndpoint: false })];
  const { QueueUrl } = await queues.send(new CreateQueueCommand({ QueueName: name }));
  await events.send(new CreateEventBusCommand({ Name: name }));
  const EventPattern = JSON.stringify({ source: ["skillgate"], "detail-type": ["agent_skill_loaded"] });
  await events.send(new PutRuleCommand({ EventBusName: name, Name: name, EventPattern }));
  const Targets = [{ Id: name, Arn: `arn:aws:sqs:${REGION}:${ACCOUNT}:${name}` }];
  await events.send(new PutTargetsCommand({ EventBusName: name, Rule: name, Targets }));

  const sent = Array.from({ length: 25 }, (_, position) => ({
    position,
    type: position % 3 === 0 ? "agent_skill_loaded" : "run_started",
    at: "2030-01-01T00:00:00.000Z",
  }));
  await platform.bus.publish(sent.map((event) => ({ event, text: JSON.stringify(event) }) as Entry));
  const { Messages = [] } = await queues.send(new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages: 10 }));
  const received = Messages.map(({ Body }) => JSON.parse(Body!).detail).sort((a, b) => a.position - b.position);
  expect(received).toEqual(sent.filter(({ type }) => type === "agent_skill_loaded"));
});

it("starts one execution for an approval, however often it is asked", async () => {
  const machines = new SFNClient(target);
  const definition = JSON.stringify({ StartAt: "Wait", States: { Wait: { Type: "Wait", Seconds: 600, End: true } } });
  await machines.send(
    new CreateStateMachineCommand({ name, definition, roleArn: `arn:aws:iam::${ACCOUNT}:role/${name}` }),
  );
  const approval = { workspaceId: "ws_a", approvalId: "approval_a_1", expiresAt: "2030-01-01T00:00:00.000Z" };
  await platform.pause.start(approval);
  await platform.pause.start(approval);
  const { executions = [] } = await machines.send(new ListExecutionsCommand({ stateMachineArn: stateMachine }));
  expect(executions).toMatchObject([{ name: approval.approvalId }]);
  const { input } = await machines.send(new DescribeExecutionCommand({ executionArn: executions[0]!.executionArn }));
  expect(JSON.parse(input!)).toEqual({ approval });
});
