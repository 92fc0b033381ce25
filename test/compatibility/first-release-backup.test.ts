import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { cliWith } from "../support/cli.js";
import { startServer, temporaryFolder } from "../support/server.js";
import { EVENTUALLY } from "../support/team.js";

// The first release's own server and `backup` command wrote this file, since its data folder has no subagent. A scripted
// model answered three times, each for 10 tokens in and 5 out: as a subagent that the skill "pay" granted, as a subagent
// that the agent held, and to a message. That release counted none of them as usage.
const BACKUP = join(import.meta.dirname, "first-release-backup.jsonl");
const CREATED_AT = Date.parse("2026-12-31T05:19:09.367Z");
/** It was made for this backup, and opens nothing else. */
const KEY = "sgk_6da9a68e8f7948938e272ca4cecf68c7_cee7050b5052c09b4871e23a3fa44cc285310fceb51edd072753d984717256dc";

it("restores a backup of the first release, and counts its subagents' tokens", async () => {
  const dataDir = temporaryFolder();
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  expect(await cliWith().json("restore", BACKUP, "--data", dataDir)).toMatchObject({ size: 30 });
  const server = await startServer({ dataDir, now: () => CREATED_AT });
  onTestFinished(server.close);

  const tokens = { inputTokens: 10, outputTokens: 5 };
  await expect
    .poll(() => server.admin.as(KEY).get("/v1/usage?by=version,agent"), EVENTUALLY)
    .toMatchObject({
      totals: { executions: 0, inputTokens: 20, outputTokens: 10 },
      data: [
        { slug: "pay", version: 1, agentName: "support", loads: 1, ...tokens },
        { skillId: null, agentName: "support", ...tokens },
      ],
    });
});
