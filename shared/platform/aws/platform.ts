import type { Platform } from "../ports.js";
import { S3Blobs } from "./blobs.js";
import { EventBridgeBus } from "./bus.js";
import { type Environment, readEnvironment } from "./environment.js";
import { DynamoItems } from "./items.js";
import { StepFunctionsPause } from "./pause.js";
import { ManagedSecrets } from "./secrets.js";
import type { Patience } from "./service.js";

/** A call gives up before API Gateway's 30 seconds, so that the caller gets a 503 that says what to do. */
const PATIENCE: Patience = { attemptMs: 3000, callMs: 20_000 };

/** The region, the credentials and any other endpoint come from where the AWS SDK always looks. */
export function awsPlatform(environment: Environment = readEnvironment(), patience: Patience = PATIENCE): Platform {
  return {
    items: new DynamoItems(environment.table, patience),
    // S3 answers a put only after the last byte, and a snapshot may have tens of megabytes.
    blobs: new S3Blobs(environment.bucket, { ...patience, attemptMs: 3 * patience.attemptMs }),
    bus: new EventBridgeBus(environment.bus, patience),
    pause: new StepFunctionsPause(environment.stateMachine, patience),
    secrets: new ManagedSecrets(environment.secretPrefix, patience),
    config: environment.config,
    now: Date.now,
  };
}
