import { once } from "node:events";
import { Agent, createServer, type IncomingMessage, request, type Server, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { ENVIRONMENT, type Resources } from "../../../shared/platform/aws/environment.js";
import { awsPlatform } from "../../../shared/platform/aws/platform.js";
import type { Connection } from "../../../shared/platform/aws/service.js";
import type { Platform } from "../../../shared/platform/ports.js";
import { Bucket } from "./s3.js";
import { describeStack, EventBus, StateMachine, Vault } from "./services.js";
import { createTable } from "./table.js";
import { CREDENTIALS, jsonError, REGION, type WireReply, type WireRequest, xmlError } from "./wire.js";

const dynalite = createRequire(import.meta.url)("dynalite") as (options: object) => Server;

export const RESOURCES: Resources = {
  table: "skillgate",
  bucket: "skillgate",
  bus: "skillgate",
  stateMachine: "arn:aws:states:us-east-1:123456789012:stateMachine:skillgate",
  secretPrefix: "skillgate/test",
};

const SERVICES: Record<string, string> = {
  DynamoDB_20120810: "dynamodb",
  AWSEvents: "events",
  AWSStepFunctions: "states",
  secretsmanager: "secretsmanager",
};

export interface AwsCall {
  /** As IAM names it, such as `dynamodb:PutItem`. */
  action: string;
  /** The JSON that was sent, where the service speaks JSON. */
  input: Record<string, unknown>;
}

/** The first three take no effect. The others take effect, and then the reply is cut, never sent or never ended. */
export type Fault = "throttled" | "failed" | "dropped" | "lost" | "unanswered" | "stalled";

/** One loopback address in front of dynalite and the other services. It sees every call, and can break any. */
export class Cloud {
  readonly bucket = new Bucket();
  readonly bus = new EventBus();
  readonly stateMachine = new StateMachine();
  readonly vault = new Vault();
  readonly stacks = new Map<string, [string, string][]>();
  /** Asked before each call. It may also wait, or change the input. */
  intercept: (call: AwsCall) => Fault | undefined | Promise<Fault | undefined> = () => undefined;
  onReply: (call: AwsCall, reply: WireReply) => void = () => {};
  /** What the table's stream would carry, filtered to commits. */
  onCommit: (partition: string) => void = () => {};
  endpoint = "";

  readonly #dynalite = dynalite({ createTableMs: 0 });
  readonly #agent = new Agent({ keepAlive: true });
  readonly #front = createServer((incoming, outgoing) => {
    this.#serve(incoming, outgoing).catch(() => outgoing.destroy());
  });

  static async start(): Promise<Cloud> {
    const cloud = new Cloud();
    for (const server of [cloud.#dynalite, cloud.#front]) {
      server.keepAliveTimeout = 0;
      await once(server.listen(0, "127.0.0.1"), "listening");
    }
    cloud.endpoint = `http://127.0.0.1:${portOf(cloud.#front)}`;
    await createTable({ endpoint: cloud.endpoint, region: REGION, credentials: CREDENTIALS }, RESOURCES.table);
    return cloud;
  }

  /** Each has its own clients and caches, as a Lambda instance has. It is patient, since the machine may be busy. */
  platform(connection: Partial<Connection> = {}): Platform {
    return awsPlatform(
      { ...RESOURCES, config: { allowedHosts: ["127.0.0.1"] } },
      {
        endpoint: this.endpoint,
        region: REGION,
        credentials: CREDENTIALS,
        attemptMs: 30_000,
        callMs: 100_000,
        ...connection,
      },
    );
  }

  /** For code that finds AWS as it does in production. */
  get variables(): Record<string, string> {
    const names = Object.keys(RESOURCES) as (keyof Resources)[];
    return {
      ...Object.fromEntries(names.map((name) => [ENVIRONMENT[name], RESOURCES[name]])),
      AWS_ENDPOINT_URL: this.endpoint,
      AWS_REGION: REGION,
      AWS_ACCESS_KEY_ID: CREDENTIALS.accessKeyId,
      AWS_SECRET_ACCESS_KEY: CREDENTIALS.secretAccessKey,
      AWS_EC2_METADATA_DISABLED: "true",
      // A developer's own profile, with its endpoints and credentials, stays out.
      AWS_PROFILE: "",
      AWS_CONFIG_FILE: "absent",
      AWS_SHARED_CREDENTIALS_FILE: "absent",
    };
  }

  async close(): Promise<void> {
    this.#front.closeAllConnections();
    await new Promise((closed) => this.#front.close(closed));
    // Its sockets are left to finish: dynalite throws where a request is cut.
    await new Promise((closed) => {
      const idle = setInterval(() => this.#dynalite.closeIdleConnections(), 20);
      this.#dynalite.close(() => closed(clearInterval(idle)));
    });
  }

  async #serve(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const { method = "", url = "", headers } = incoming;
    const sent: WireRequest = { method, headers, url: new URL(url, this.endpoint), body: await buffer(incoming) };
    const call = callOf(sent);
    const fault = await this.intercept(call);
    if (fault === "dropped") return void outgoing.destroy();
    const reply = fault === "throttled" || fault === "failed" ? refusal(call, fault) : await this.#answer(call, sent);
    this.onReply(call, reply);
    if (fault === "lost") return void outgoing.destroy();
    if (fault === "unanswered") return;
    const body = Buffer.from(reply.body ?? "");
    outgoing.writeHead(reply.status, { ...reply.headers, "content-length": body.length });
    if (fault === "stalled") outgoing.write(body.subarray(0, 1));
    else outgoing.end(body);
  }

  async #answer(call: AwsCall, sent: WireRequest): Promise<WireReply> {
    const [service, action = ""] = call.action.split(":");
    const input = call.input as never;
    if (service === "s3") return this.bucket.answer(sent);
    if (service === "events") return this.bus.answer(input);
    if (service === "states") return this.stateMachine.answer(action, input);
    if (service === "secretsmanager") return this.vault.answer(action, input);
    if (service === "cloudformation") {
      const name = call.input.StackName as string;
      return describeStack(this.stacks.get(name), name);
    }
    const reply = await this.#forward(call, sent);
    const item = call.input.Item as { pk: { S: string }; committedAt?: object } | undefined;
    if (reply.status === 200 && item?.committedAt) this.onCommit(item.pk.S);
    return reply;
  }

  async #forward({ input }: AwsCall, { headers }: WireRequest): Promise<WireReply> {
    const { "content-length": _, ...passed } = headers;
    const options = { host: "127.0.0.1", port: portOf(this.#dynalite), method: "POST", agent: this.#agent };
    const forwarded = request({ ...options, headers: passed }).end(JSON.stringify(input));
    const [reply] = (await once(forwarded, "response")) as [IncomingMessage];
    return {
      status: reply.statusCode ?? 500,
      headers: reply.headers as WireReply["headers"],
      body: await buffer(reply),
    };
  }
}

function callOf(sent: WireRequest): AwsCall {
  const [target = "", action] = String(sent.headers["x-amz-target"] ?? "").split(".");
  if (action) return { action: `${SERVICES[target]}:${action}`, input: JSON.parse(sent.body.toString()) };
  if (sent.method !== "POST") return { action: `s3:${Bucket.actionOf(sent)}`, input: {} };
  const input = Object.fromEntries(new URLSearchParams(sent.body.toString()));
  return { action: `cloudformation:${input.Action}`, input };
}

function refusal({ action }: AwsCall, fault: "throttled" | "failed"): WireReply {
  if (action.startsWith("s3:"))
    return fault === "throttled" ? xmlError("SlowDown", 503) : xmlError("InternalError", 500);
  return fault === "throttled" ? jsonError("ThrottlingException") : jsonError("InternalServerError", 500);
}

function portOf(server: Server): number {
  return (server.address() as AddressInfo).port;
}
