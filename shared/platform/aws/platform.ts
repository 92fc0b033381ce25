import type { Platform } from "../ports.js";
import { S3Blobs } from "./blobs.js";
import { EventBridgeBus } from "./bus.js";
import { BusDeliverers } from "./deliverers.js";
import { type Environment, readEnvironment } from "./environment.js";
import { DynamoItems } from "./items.js";
import { StepFunctionsPause } from "./pause.js";
import { ManagedSecrets } from "./secrets.js";
import type { Connection } from "./service.js";

/** Timeouts for AWS calls. They end before API Gateway's 30 seconds, so that the caller gets Skillgate's own 503. */
export const AWS_TIMEOUTS: Connection = { attemptMs: 3000, callMs: 20_000 };

export function awsPlatform(environment: Environment = readEnvironment(), given: Partial<Connection> = {}): Platform {
  const connection = { ...AWS_TIMEOUTS, ...given };
  const bus = new EventBridgeBus(environment.bus, connection);
  return {
    items: new DynamoItems(environment.table, connection),
    // S3 answers a put only after the last byte, and a snapshot may have tens of megabytes.
    blobs: new S3Blobs(environment.bucket, { ...connection, attemptMs: 3 * connection.attemptMs }),
    bus,
    deliverers: new BusDeliverers(bus),
    pause: new StepFunctionsPause(environment.stateMachine, connection),
    secrets: new ManagedSecrets(environment.secretPrefix, connection),
    config: environment.config,
    now: Date.now,
  };
}
