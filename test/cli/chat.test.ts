import { expect, it, onTestFinished } from "vitest";
import { cliWith, scratchFolder, startCli } from "../support/cli.js";
import { scriptModel, taskSkill } from "../support/models.js";
import { callOf } from "../support/scripted-provider.js";
import { startServer } from "../support/server.js";
import { EVENTUALLY, newTeam } from "../support/team.js";

async function served() {
  const server = await startServer();
  onTestFinished(server.close);
  const team = await newTeam(server.admin);
  return { server, team, envOf: (key: string) => ({ SKILLGATE_URL: server.url, SKILLGATE_API_KEY: key }) };
}

it("chat sends each line, waits through a pause, and prints the answers as plain text", async () => {
  const { server, team, envOf } = await served();
  await scriptModel(server, "Hello.\u001b[2J", callOf("skill__refunds"), "Loaded.");
  await team.tool("refund");
  await team.skill("refunds", { toolIds: ["refund"] });
  const chat = startCli(["chat", "support"], { env: envOf(team.runner.key), input: "Hi\n\nA refund\n" });
  let notes = "";
  chat.child.stderr.on("data", (text) => (notes += text));
  await expect.poll(() => notes, EVENTUALLY).toContain("Paused for a reviewer");
  await team.approve({ approvalId: /approval_\w+/.exec(notes)![0] });
  expect(await chat.ended).toMatchObject({ status: 0, stdout: "Hello.\\u001b[2J\nLoaded.\n" });
});

it("tasks saves a skill from a file, changes it and tests it", async () => {
  const { server, team, envOf } = await served();
  await scriptModel(server, "Short.");
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  folder.write({ "sum.json": JSON.stringify(taskSkill("sum")), "change.yaml": "max_tokens: 50\n" });
  const cli = cliWith({ cwd: folder.path, env: envOf(team.admin.key) });
  await cli.text("tasks", "create", "sum.json");
  expect(await cli.text("tasks", "update", "sum", "change.yaml")).toBe("Saved sum, version 2.");
  expect(await cli.text("tasks", "test", "sum", "--input", '{"text": "Long."}', "--field", "result")).toBe("Short.");
});
