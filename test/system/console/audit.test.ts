import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { describe, expect, it, onTestFinished } from "vitest";
import { cliWith } from "../../support/cli.js";
import { temporaryFolder } from "../../support/server.js";
import { newTeam, type Team } from "../../support/team.js";
import { inspect, PATIENTLY, see, useConsole } from "./support.js";

const stage = useConsole();

async function positionsOn(page: Page) {
  return (await page.locator("tbody td:first-child").allInnerTexts()).map(Number);
}

async function relayed(team: Team, type: string, count: number) {
  await expect
    .poll(async () => (await team.admin.get(`/v1/events?type=${type}&limit=1000`)).data.length, PATIENTLY)
    .toBe(count);
}

describe("the Audit page", () => {
  it("shows the newest events first, follows the log, and filters it", async () => {
    const team = await newTeam(stage.server.admin);
    await team.skill("refunds");
    const run = await team.run();
    for (let call = 1; call <= 120; call++) await run.call("<b>none</b>");
    await relayed(team, "call_refused", 120);
    const auditor = await team.keyWith(["AUDIT:READ"]);
    await relayed(team, "key_created", 3);
    const { head } = await auditor.get("/v1/events");
    const page = await stage.open(auditor.key, "/audit");
    const table = page.getByRole("table", { name: "Events" });
    await see(table, "<b>none</b>");
    expect(await positionsOn(page)).toEqual(Array.from({ length: 50 }, (_, index) => head - index));

    await run.call("skill:refunds");
    await see(table.locator("tbody tr").first(), "agent_skill_loaded");
    await inspect(page, "audit-log");
    await page.getByRole("button", { name: "Older" }).click();
    await see(page.getByText(`to ${head - 50}`));
    expect((await positionsOn(page))[0]).toBe(head - 50);

    await page.getByLabel("Skill slug or id").fill("refunds");
    await page.keyboard.press("Enter");
    await expect.poll(() => table.locator("tbody tr").count(), PATIENTLY).toBe(4);
    await page.getByLabel("Type").selectOption("Review");
    await see(page.getByText("No event matches"));
    await page.getByLabel("Type").selectOption("skill_bound");
    await page.getByRole("button", { name: /^skill_bound/ }).press("Enter");
    await see(page.getByRole("dialog"), '"bindingId"');
    await inspect(page, "audit-event");
    await page.getByRole("link", { name: "What it could do then" }).click();
    await see(page.getByRole("table", { name: "Skills it could load" }), "refunds");
    await inspect(page, "audit-access");
  });

  it("holds still while it is paused, and says why a filter is refused", async () => {
    const team = await newTeam(stage.server.admin);
    await relayed(team, "key_created", 2);
    const page = await stage.open(team.admin.key, "/audit");
    await page.getByRole("button", { name: "Pause" }).click();
    const before = await positionsOn(page);
    await team.tool("lookup");
    await relayed(team, "tool_created", 1);
    await page.getByRole("button", { name: "Resume" }).focus();
    expect(await positionsOn(page)).toEqual(before);
    await page.keyboard.press("Enter");
    await expect.poll(() => positionsOn(page), PATIENTLY).toEqual([before[0]! + 1, ...before]);
    await page.goto("/audit?type=nonsense");
    await see(page.getByRole("alert"), "There is no event type");
    await page.getByRole("button", { name: "Clear" }).click();
    await see(page.getByRole("table"), "tool_created");
  });

  it("saves a checkpoint that the command line verifies a later log against", async () => {
    const team = await newTeam(stage.server.admin);
    await relayed(team, "key_created", 2);
    const folder = temporaryFolder();
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const page = await stage.open(team.admin.key, "/audit/checkpoint");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Save checkpoint" }).click(),
    ]);
    const file = join(folder, download.suggestedFilename());
    await download.saveAs(file);
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await page.getByRole("button", { name: "Copy the checkpoint" }).click();
    await expect
      .poll(() => page.evaluate("navigator.clipboard.readText()"), PATIENTLY)
      .toBe(readFileSync(file, "utf8"));
    await inspect(page, "audit-checkpoint");

    await page.getByRole("button", { name: "Rotate key" }).click();
    await page.getByRole("button", { name: "Rotate", exact: true }).click();
    await see(page.getByText("It has changed 1 time."));
    const env = { SKILLGATE_URL: stage.server.url, SKILLGATE_API_KEY: team.admin.key! };
    const skillgate = cliWith({ env, cwd: folder });
    writeFileSync(join(folder, "log.jsonl"), (await skillgate.run("audit", "export")).stdout);
    const { publicKey } = JSON.parse(readFileSync(file, "utf8"));
    const verified = await skillgate.run("audit", "verify", "log.jsonl", "--since", file, "--public-key", publicKey);
    expect(verified).toMatchObject({ status: 0, stderr: "" });
  });

  it("charts use and decisions, with a table of the same, and lists what is never loaded", async () => {
    const team = await newTeam(stage.server.admin);
    await team.tool("refund");
    await team.skill("refunds", { toolIds: ["refund"] });
    await team.skill("unused");
    await team.admin.post(`/v1/approvals/${(await (await team.run()).call("skill:refunds")).approvalId}/deny`);
    const run = await team.run();
    await team.approve(await run.call("skill:refunds"));
    await run.call("skill:refunds");
    await expect.poll(async () => (await team.admin.get("/v1/usage")).totals.loads, PATIENTLY).toBe(2);
    const page = await stage.open(team.admin.key, "/audit/usage");
    await see(page.getByRole("figure"), /2 loads/);
    await see(page.getByRole("figure"), /1 approved.*1 denied/);
    await see(page.getByRole("table", { name: "Most used" }), "refunds");
    await see(page.getByRole("table", { name: "Never loaded" }), "unused");
    expect(await page.getByRole("table", { name: "Never loaded" }).innerText()).not.toContain("refunds");
    await inspect(page, "audit-usage");

    await page.getByRole("button", { name: "7 days" }).click();
    await see(page.getByRole("figure"), "7 days");
    await page.getByText("As a table").first().press("Enter");
    const loads = await page
      .getByRole("table", { name: "Use of skills" })
      .locator("tbody td:nth-child(2)")
      .allInnerTexts();
    expect([loads.length, loads.reduce((sum, count) => sum + Number(count), 0)]).toEqual([7, 2]);
    await page.getByRole("button", { name: "By agent" }).click();
    await see(page.getByRole("table", { name: "Most used" }), "support");
  });
});
