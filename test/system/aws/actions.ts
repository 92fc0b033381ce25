import type { IncomingMessage } from "node:http";
import { ACCOUNT, REGION } from "./moto.js";

export interface Action {
  /** The access key that signed the request. */
  caller: string;
  name: string;
  resource: string;
}

const arn = (service: string, resource: string) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;

/** The resources that IAM judges a request on, for the services whose requests are JSON. */
const RESOURCES: Record<string, (input: any) => string[]> = {
  dynamodb: ({ TableName, IndexName }) => [
    arn("dynamodb", `table/${TableName}${IndexName ? `/index/${IndexName}` : ""}`),
  ],
  events: ({ Entries }) => Entries.map(({ EventBusName }: any) => arn("events", `event-bus/${EventBusName}`)),
  states: ({ stateMachineArn, executionArn }) => [stateMachineArn ?? executionArn ?? "*"],
  // AWS ends a secret's ARN with six characters of its own.
  secretsmanager: ({ SecretId, Name }) => [arn("secretsmanager", `secret:${SecretId ?? Name}-AbCdEf`)],
  sqs: ({ QueueUrl }) => [arn("sqs", QueueUrl.split("/").at(-1))],
};

const OBJECT_ACTIONS: Record<string, string> = { GET: "Get", HEAD: "Get", PUT: "Put", DELETE: "Delete" };

/** What IAM would have to allow for this request. A presigned one counts as its signer's. */
export function actionsOf({ url, method, headers }: IncomingMessage, body: Buffer): Action[] {
  const { pathname, searchParams } = new URL(url!, "http://127.0.0.1");
  const credential = searchParams.get("X-Amz-Credential") ?? /Credential=([^,]+)/.exec(headers.authorization!)![1]!;
  const [caller, , , service] = credential.split("/") as [string, string, string, string];
  const action = (name: string, resource: string) => ({ caller, name: `${service}:${name}`, resource });
  const path = pathname.split("/").slice(1).map(decodeURIComponent);

  if (service === "lambda") return [action("InvokeFunction", path[2]!)];
  if (service === "s3") {
    const list = action("ListBucket", `arn:aws:s3:::${path[0]}`);
    if (!path[1]) return [list];
    const object = action(`${OBJECT_ACTIONS[method!]}Object`, `arn:aws:s3:::${path.join("/")}`);
    // A reader that may not list gets 403 for an absent key, which the adapter would take for an outage.
    return object.name === "s3:GetObject" ? [object, list] : [object];
  }
  const operation = String(headers["x-amz-target"]).split(".").at(-1)!;
  return RESOURCES[service]!(JSON.parse(body.toString())).map((resource) => action(operation, resource));
}

/** For statements that only allow, with no condition: the template has no others, and a test holds it to that. */
export function isAllowed(statements: any[], { name, resource }: Omit<Action, "caller">): boolean {
  const matches = (patterns: string | string[], text: string) =>
    [patterns].flat().some((pattern) => {
      const parts = pattern.split("*").map((part) => part.replace(/\W/g, "\\$&"));
      return new RegExp(`^${parts.join(".*")}$`).test(text);
    });
  return statements.some(({ Action, Resource }) => matches(Action, name) && matches(Resource, resource));
}
