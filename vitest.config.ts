import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const env: Record<string, string> = {
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
  CDK_DISABLE_CLI_TELEMETRY: "true",
  DISABLE_TELEMETRY: "1",
  DO_NOT_TRACK: "1",
  POWERTOOLS_LOG_LEVEL: "SILENT",
};

export default defineConfig({
  test: {
    // Vitest leaves one core free, which halves a machine that has two.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      {
        test: {
          name: "main",
          include: ["{cli,console,functions,infra,local,sdk,shared}/**/*.spec.ts", "test/**/*.test.ts"],
          exclude: ["test/system/**", "**/node_modules/**"],
          env,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        // The API's behaviour again, on dynalite, through handler instances that share nothing.
        test: {
          name: "dynamodb",
          include: ["test/api/**/*.test.ts"],
          env: { ...env, TEST_STORE: "dynamodb" },
          testTimeout: 400_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: "system",
          include: ["test/system/**/*.test.ts"],
          env,
          testTimeout: 300_000,
          hookTimeout: 300_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
