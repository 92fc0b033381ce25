import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { relayMarked } from "../../shared/store/marked-commits.js";
import { scratchFolder } from "../support/cli.js";
import { terminal } from "../support/manual.js";
import { startServer } from "../support/server.js";

/** The pages whose commands need nothing but a server. Their examples continue from the README's. */
const PAGES = [
  "reference/cli",
  "reference/gate",
  "guides/skills",
  "guides/tools",
  "guides/agents",
  "guides/scripts",
  "guides/laptops",
  "guides/apply",
  "guides/keys",
  "guides/owners",
  "guides/usage",
  "guides/audit",
  "guides/erasure",
  // Last, because it leaves a policy that holds every publication.
  "reference/publishing",
];

it("runs the README's first gated load, and then the commands of each page", async () => {
  const server = await startServer();
  onTestFinished(server.close);
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  cpSync("examples/refunds", join(folder.path, "examples/refunds"), { recursive: true });
  folder.write({ "skillgate.yaml": /```yaml\n(.*?)```/s.exec(readFileSync("docs/guides/apply.md", "utf8"))![1]! });
  const { follow, variables } = terminal(folder.path, {
    SKILLGATE_URL: server.url,
    SKILLGATE_API_KEY: server.adminKey,
  });

  await follow(/\n## A first gated load\n.*?\n## /s.exec(readFileSync("README.md", "utf8"))![0]);
  const refund = () => server.admin.get(`/v1/runs/${variables.RUN}/calls/pay`);
  expect(await refund()).toMatchObject({ status: "completed", output: "Refunded." });

  for (const page of PAGES) {
    // A reader is slower than this test, so the log has caught up by the time they come to the next page.
    await relayMarked(server.platform.items, "ws_default");
    await follow(readFileSync(`docs/${page}.md`, "utf8"));
  }
  expect(await refund()).toMatchObject({ erased: true });
});
