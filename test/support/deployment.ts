import { afterAll, beforeAll } from "vitest";
import type { Platform } from "../../shared/platform/ports.js";
import type { Api } from "./api.js";
import { startServer } from "./server.js";

/** Skillgate behind HTTP, on whichever store this test project runs against. */
export interface Deployment {
  /** The first key of the first workspace. */
  operator: Api;
  platform: Platform;
  /** Moves the servers' clock forward, for every test of the file. */
  advance(milliseconds: number): void;
  close(): Promise<void>;
}

export async function deploy(dataDir?: string): Promise<Deployment> {
  let ahead = 0;
  const now = () => Date.now() + ahead;
  const server =
    process.env.TEST_STORE === "dynamodb"
      ? await (await import("./aws/fleet.js")).startFleet(now)
      : await startServer({ dataDir, now, allowedHosts: ["127.0.0.1"] });
  return {
    operator: server.admin,
    platform: server.platform,
    advance(milliseconds) {
      ahead += milliseconds;
    },
    close: server.close,
  };
}

/** One deployment for a test file. Its fields are there once the tests run. */
export function useDeployment(): Deployment {
  const deployment = {} as Deployment;
  beforeAll(async () => {
    Object.assign(deployment, await deploy());
  });
  afterAll(async () => {
    try {
      if (process.env.VERIFY_LOGS) await (await import("./verify-logs.js")).expectLogsToVerify(deployment.platform);
    } finally {
      await deployment.close();
    }
  });
  return deployment;
}
