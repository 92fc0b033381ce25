import { DynamoDBStreams } from "@aws-sdk/client-dynamodb-streams";
import { EventBridge } from "@aws-sdk/client-eventbridge";
import { SQS } from "@aws-sdk/client-sqs";
import type { Feed } from "./adapt.js";
import { connectionTo } from "./moto.js";

/** Empties a queue. */
export async function receive(motoUrl: string, QueueName: string): Promise<any[]> {
  const sqs = new SQS({ ...connectionTo(motoUrl), useQueueUrlAsEndpoint: false });
  const { QueueUrl } = await sqs.getQueueUrl({ QueueName });
  const bodies = [];
  for (;;) {
    const { Messages = [] } = await sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: 10 });
    if (Messages.length === 0) return bodies;
    const Entries = Messages.map(({ MessageId, ReceiptHandle }) => ({ Id: MessageId, ReceiptHandle }));
    await sqs.deleteMessageBatch({ QueueUrl, Entries });
    bodies.push(...Messages.map(({ Body }) => JSON.parse(Body!)));
  }
}

/** Does what Lambda's pollers and EventBridge's targets would, but only when asked, so that a test sets the order. */
export async function deliveryOf(motoUrl: string, feeds: Feed[], invoke: (id: string, event: any) => Promise<any>) {
  const streams = new DynamoDBStreams(connectionTo(motoUrl));
  const bus = new EventBridge(connectionTo(motoUrl));
  const { StreamArn } = (await streams.listStreams({})).Streams![0]!;
  const { ShardId } = (await streams.describeStream({ StreamArn })).StreamDescription!.Shards![0]!;
  let read = 0;

  async function offerRecords() {
    const { ShardIterator } = await streams.getShardIterator({ StreamArn, ShardId, ShardIteratorType: "TRIM_HORIZON" });
    const { Records = [] } = await streams.getRecords({ ShardIterator, Limit: 100_000 });
    const Entries = Records.slice(read).map(({ eventName, dynamodb }) => {
      const ApproximateCreationDateTime = dynamodb!.ApproximateCreationDateTime!.getTime() / 1000;
      const record = { eventName, dynamodb: { ...dynamodb, ApproximateCreationDateTime } };
      return { EventBusName: "stream", Source: "stream", DetailType: "record", Detail: JSON.stringify(record) };
    });
    read = Records.length;
    while (Entries.length > 0) await bus.putEvents({ Entries: Entries.splice(0, 10) });
  }

  async function drain({ queue, target }: Feed) {
    const events = await receive(motoUrl, queue);
    if (queue !== "StreamFeed") for (const event of events) await invoke(target, event);
    else if (events.length > 0) {
      const { batchItemFailures } = await invoke(target, { Records: events.map(({ detail }) => detail) });
      if (batchItemFailures.length > 0) throw new Error("The relay reported a failed batch");
    }
    return events.length;
  }

  return {
    /** Until nothing is left. */
    async deliver(): Promise<void> {
      for (let delivered = 1; delivered > 0; ) {
        delivered = 0;
        await offerRecords();
        for (const feed of feeds) delivered += await drain(feed);
      }
    },
    /** As if the stream's records so far had expired unread. */
    async loseRecords(): Promise<void> {
      await offerRecords();
      await receive(motoUrl, "StreamFeed");
    },
  };
}
