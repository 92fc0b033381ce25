import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { Api } from "../support/api.js";
import { scratchFolder, startCli } from "../support/cli.js";
import { startEndpoint } from "../support/endpoint.js";
import { Driver, EVENTUALLY, newTeam } from "../support/team.js";

it("after kill -9, a tool and a flow that had started end outcome_unknown, and are not started again", async () => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  async function serve() {
    const server = startCli(["serve", "--port", "0", "--data", folder.path, "--allow-host", "127.0.0.1", "--json"]);
    const kill = async () => void (server.child.kill("SIGKILL") && (await server.ended));
    onTestFinished(kill);
    const { url } = JSON.parse(await server.nextLine());
    return { kill, url, admin: new Api([url], readFileSync(join(folder.path, "admin.key"), "utf8").trim()) };
  }
  const silent = await startEndpoint(() => {});
  const first = await serve();
  const team = await newTeam(first.admin);
  await team.tool("pay", { type: "http", http: { method: "POST", url: silent.url } });
  await team.admin.post("/v1/flows", { name: "ship", description: "Ships", target: { type: "http", url: silent.url } });
  await team.admin.post("/v1/flows/ship/publish");
  await team.admin.ok("PATCH", "/v1/agents/support", { toolIds: ["pay"], flowIds: ["ship"] });
  const run = await team.run();
  const calls = Promise.allSettled([run.call("pay", {}, "pay"), run.call("flow:ship", {}, "ship")]);
  await expect.poll(() => silent.received, EVENTUALLY).toHaveLength(2);
  await first.kill();
  await calls;

  const { url } = await serve();
  const admin = new Api([url], team.admin.key);
  // The log first: nobody has read the run, so this is the sweep's doing.
  await expect.poll(async () => (await admin.get("/v1/events?type=call_ended")).data, EVENTUALLY).toHaveLength(2);
  const again = new Driver(new Api([url], team.runner.key), run.id);
  expect(await again.call("pay", {}, "pay")).toMatchObject({ status: "failed", code: "outcome_unknown" });
  expect(await again.call("flow:ship", {}, "ship")).toMatchObject({ status: "failed", code: "outcome_unknown" });
  expect(silent.received).toHaveLength(2);
});
