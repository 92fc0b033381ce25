import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { environmentOf, LOOKUP, NEWEST, startModel } from "../models/stage.js";
import { Api } from "../support/api.js";
import { scratchFolder, startCli } from "../support/cli.js";
import { json, startEndpoint } from "../support/endpoint.js";
import { callOf, type Line } from "../support/scripted-provider.js";
import { Driver, EVENTUALLY, newTeam } from "../support/team.js";

const lookup = (order: string) => callOf("lookup", { order });
const silence: Line = () => new Promise(() => {});

/** A call of an autonomous skill in a real `skillgate serve`. The shop never answers for the order `stuck`. */
async function startCall(fields: object, ...script: Line[]) {
  const model = await startModel(...script);
  const shop = await startEndpoint((response, { url }) => url === "/stuck" || json(response, `done ${url}`));
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  async function serve() {
    const args = ["serve", "--port", "0", "--data", folder.path, "--allow-host", "127.0.0.1", "--json"];
    const { child, ended, nextLine } = startCli(args, { env: environmentOf("anthropic", model.origin) as never });
    const stop = async (signal: NodeJS.Signals) => void (child.kill(signal) && (await ended));
    onTestFinished(() => stop("SIGKILL"));
    return { stop, url: JSON.parse(await nextLine()).url };
  }
  let server = await serve();
  const team = await newTeam(new Api([server.url], readFileSync(join(folder.path, "admin.key"), "utf8").trim()));
  const skill = await team.admin.post(`/v1/${team.workspaceId}/skills`, {
    slug: "chase",
    name: "Chase",
    description: "Chases orders",
    input_schema: { type: "object" },
    system_prompt: "You chase orders.",
    execution_tier: "autonomous",
    model: NEWEST.anthropic,
    timeout_s: 600,
    static_tools: [{ ...LOOKUP, http: { method: "POST", url: `${shop.url}/{order}` } }],
    ...fields,
  });
  await team.admin.post("/v1/skills/bind", { agentId: team.agent.id, skillId: skill.id });
  const run = await team.run();
  const { tools } = await run.api.get(run.path);
  // The server is stopped under this request.
  run.call(tools.find(({ kind }: any) => kind === "task").name, {}, "chase").catch(() => {});
  return {
    model,
    ordered: () => shop.received.map(({ url }) => url),
    read: () => new Driver(new Api([server.url], team.runner.key), run.id).read("chase", 25),
    async restart(signal: NodeJS.Signals) {
      await server.stop(signal);
      server = await serve();
    },
  };
}

it.each(["SIGKILL", "SIGTERM"] as const)(
  "an autonomous skill goes on after %s, twice, and repeats no call",
  async (signal) => {
    const { model, ordered, read, restart } = await startCall(
      {},
      lookup("1"),
      lookup("2"),
      silence,
      lookup("stuck"),
      lookup("3"),
      "Chased.",
    );
    await expect.poll(() => model.requests, EVENTUALLY).toHaveLength(3);
    await restart(signal);
    await expect.poll(ordered, EVENTUALLY).toContain("/stuck");
    await restart(signal);

    expect(await read()).toMatchObject({
      status: "completed",
      output: "Chased.",
      usage: { rounds: 5, inputTokens: 50 },
    });
    expect(ordered()).toEqual(["/1", "/2", "/stuck", "/3"]);
    expect(model.last.results.map(({ text }) => text)).toEqual([
      "done /1",
      "done /2",
      expect.stringMatching(/^Outcome unknown/),
      "done /3",
    ]);
    expect(model.last.messages.flatMap(({ thinking = [] }) => thinking)).toHaveLength(4);
  },
);

it("without checkpoint_enabled it ends outcome_unknown, and is not started again", async () => {
  const { model, ordered, read, restart } = await startCall({ checkpoint_enabled: false }, lookup("1"), silence);
  await expect.poll(() => model.requests, EVENTUALLY).toHaveLength(2);
  await restart("SIGKILL");
  expect(await read()).toMatchObject({ status: "failed", code: "outcome_unknown" });
  expect([ordered(), model.requests.length]).toEqual([["/1"], 2]);
});
