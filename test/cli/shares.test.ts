import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { cliWith, scratchFolder } from "../support/cli.js";
import { FILES } from "../support/mcp.js";
import { startServer } from "../support/server.js";
import { newTeam } from "../support/team.js";

const SKILLS = fileURLToPath(new URL("../../node_modules/skills/bin/cli.mjs", import.meta.url));

/** The installer has addresses of its own, and must reach none of them. */
const LOOPBACK_ONLY = `const send = fetch;
globalThis.fetch = async (url, init) => {
  if (new URL(url).hostname !== "127.0.0.1") throw new Error("Tests stay on this machine.");
  return send(url, init);
};`;

it("makes a link from which the skills command installs, and lists and deletes it", async () => {
  const server = await startServer();
  const home = scratchFolder();
  onTestFinished(server.close);
  onTestFinished(home.remove);
  const team = await newTeam(server.admin);
  await team.tool("refund");
  await team.skill("refunds", { toolIds: ["refund"] });
  await team.skill("house_style", undefined, { files: FILES });
  await team.skill("tone");
  const cli = cliWith({ env: { SKILLGATE_URL: server.url, SKILLGATE_API_KEY: team.admin.key } });
  const url = await cli.text("shares", "create", "support");

  home.write({ "offline.cjs": LOOPBACK_ONLY, "project/README.md": "" });
  const args = ["--require", join(home.path, "offline.cjs"), SKILLS, "add", url, "--agent", "claude-code", "--yes"];
  const env = { HOME: home.path, USERPROFILE: home.path, DISABLE_TELEMETRY: "1" };
  await promisify(execFile)(process.execPath, args, { cwd: join(home.path, "project"), env });
  const installed = join(home.path, "project/.claude/skills");
  expect(readdirSync(installed)).toEqual(["house-style", "tone"]);
  expect(readFileSync(join(installed, "house-style/SKILL.md"), "utf8")).toContain("Steps of house_style.");
  for (const { path, content } of FILES)
    expect(readFileSync(join(installed, "house-style", path), "base64")).toBe(content);

  const { data } = await cli.json("shares", "list", "--agent", "support");
  await cli.text("shares", "delete", data[0].id);
  expect(await cli.text("shares")).toBe("None.");
});
