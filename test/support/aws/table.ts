import { CreateTableCommand, DynamoDBClient, waitUntilTableExists } from "@aws-sdk/client-dynamodb";
import { TABLE } from "../../../shared/platform/aws/environment.js";
import type { Target } from "../../../shared/platform/aws/service.js";

/** The table as the stack makes it. */
export async function createTable(target: Target, TableName: string): Promise<void> {
  const client = new DynamoDBClient(target);
  const keys = ({ partitionKey, sortKey }: { partitionKey: string; sortKey: string }) => [
    { AttributeName: partitionKey, KeyType: "HASH" as const },
    { AttributeName: sortKey, KeyType: "RANGE" as const },
  ];
  const { recent } = TABLE;
  await client.send(
    new CreateTableCommand({
      TableName,
      BillingMode: "PAY_PER_REQUEST",
      AttributeDefinitions: [
        { AttributeName: TABLE.partitionKey, AttributeType: "S" },
        { AttributeName: TABLE.sortKey, AttributeType: "S" },
        { AttributeName: recent.partitionKey, AttributeType: "S" },
        { AttributeName: recent.sortKey, AttributeType: "N" },
      ],
      KeySchema: keys(TABLE),
      GlobalSecondaryIndexes: [
        { IndexName: recent.name, KeySchema: keys(recent), Projection: { ProjectionType: "KEYS_ONLY" } },
      ],
    }),
  );
  await waitUntilTableExists({ client, minDelay: 0.05, maxDelay: 1, maxWaitTime: 60 }, { TableName });
  client.destroy();
}
