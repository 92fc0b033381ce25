import type { Page } from "playwright-core";
import { describe, expect, it } from "vitest";
import { scriptModel, taskSkill } from "../../support/models.js";
import { callOf } from "../../support/scripted-provider.js";
import { newTeam } from "../../support/team.js";
import { inspect, see, useConsole } from "./support.js";

const stage = useConsole();

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const input = (page: Page, label: string) =>
  page.getByLabel(label, { exact: true }).and(page.locator("input, textarea, select"));
const faultAt = (page: Page, label: string) => page.locator(".field", { has: input(page, label) }).getByRole("alert");

describe("a task skill in the console", () => {
  it("is written with the server's faults at their fields, and then tested with a mock", async () => {
    const model = await scriptModel(stage.server, callOf("lookup", { order: "7" }), "<b>Late</b>", {
      status: 400,
      error: "No such model",
    });
    const { admin, workspaceId } = await newTeam(stage.server.admin);
    const page = await stage.open(admin.key, "/skills/new/task");
    await input(page, "Name").fill("Triage");
    await input(page, "Slug").fill("Triage!");
    await input(page, "Description").fill("Sorts a ticket");
    await input(page, "Model").fill("gpt");
    await press(page, "Add a tool");
    await input(page, "Tool name").fill("look up");
    await press(page, "Create task skill");
    await see(faultAt(page, "Slug"), "This must be 2 to 63");
    await see(faultAt(page, "Model"), "bedrock/");
    await see(faultAt(page, "Tool name"), "This must be 1 to 64");
    expect(await page.locator(":focus").inputValue()).toBe("Triage!");
    await inspect(page, "task-form");
    await input(page, "Slug").fill("triage");
    await input(page, "Model").fill("");
    await input(page, "Tool name").fill("lookup");
    await press(page, "Create task skill");
    await see(faultAt(page, "System prompt"), "This is needed for the orchestrated tier.");
    await input(page, "System prompt").fill("You sort tickets.");
    await input(page, "Result schema").fill('{"type": "thing"}');
    await press(page, "Create task skill");
    await see(faultAt(page, "Result schema"), "JSON Schema");
    await input(page, "Result schema").fill("");
    await press(page, "Create task skill");
    await see(page.getByRole("status"), "No saved http or mcp tool");
    expect(await admin.get(`/v1/${workspaceId}/skills/triage`)).toMatchObject({
      version: 1,
      model: null,
      static_tools: [{ name: "lookup" }],
    });

    await page.getByRole("link", { name: "Test" }).click();
    await page.getByRole("button", { name: "Run test" }).waitFor();
    expect(JSON.parse(await input(page, "Input").inputValue())).toEqual({ text: "" });
    await input(page, "Input").fill("{}");
    await press(page, "Run test");
    await see(faultAt(page, "Input"), "text");
    await input(page, "Input").fill('{"text": "Where is order 7?"}');
    await input(page, "Mocks").fill('{"lookup": {"late": true}}');
    await press(page, "Run test");
    const result = page.getByRole("region", { name: "Result" });
    await see(result, /Completed.*2 rounds.*<b>Late<\/b>/s);
    await result.locator("summary").click();
    await see(result, '"late": true');
    expect(JSON.stringify(model.requests[0]?.body)).toContain("Where is order 7?");
    await inspect(page, "task-test");
    await press(page, "Run test");
    await see(result, /Failed.*No such model/s);
  });

  it("saves each tier's fields, clears an emptied one, and keeps another person's edit", async () => {
    const { admin, workspaceId } = await newTeam(stage.server.admin);
    const root = `/v1/${workspaceId}`;
    const endpoints = [{ name: "orders", method: "GET", path: "/orders" }];
    const shop = await admin.post(`${root}/integrations`, {
      name: "Shop",
      protocol: "rest",
      base_url: "https://shop.example",
      endpoints,
    });
    const desk = await admin.post(`${root}/integrations`, {
      name: "Desk",
      protocol: "desktop",
      transport: "vnc",
      host: "desk.example",
    });
    await admin.post(`${root}/skills`, taskSkill("triage", { model: "openai/small", system_prompt: "Sort." }));
    const page = await stage.open(admin.key, "/skills/triage");
    await input(page, "Model").fill("");
    expect(await page.getByRole("heading", { name: /^(Tools|Browser|Desktop|Recovery)$/ }).count()).toBe(0);
    await page.getByRole("radio", { name: /^Computer use/ }).check();
    await input(page, "Desktop integration").selectOption("Desk");
    await page.getByRole("radio", { name: /^Autonomous/ }).check();
    await see(page.getByText("These have no effect in the Autonomous tier."));
    await page.getByLabel("Checkpoint after each step").uncheck();
    await page.getByRole("radio", { name: /^Browser/ }).check();
    await input(page, "Start URL").fill("https://shop.example/");
    await input(page, "Allowed domains").fill("shop.example, cdn.example");
    await input(page, "Sign in with").selectOption("Shop");
    await page.getByLabel("Shop: orders").check();
    await input(page, "The result arrives").selectOption("queue");
    await input(page, "Urgency keywords").fill("on fire\n\nurgent\n");
    await input(page, "Start URL").scrollIntoViewIfNeeded();
    await inspect(page, "task-tiers");
    await page.getByRole("link", { name: "Test" }).click();
    await press(page, "Cancel");
    await admin.ok("PUT", `${root}/skills/triage`, { name: "Sorter" });
    await press(page, "Save new version");
    await see(page.locator(".form-bar"), "Version 3");
    expect(await input(page, "Name").inputValue()).toBe("Sorter");
    expect(await admin.get(`${root}/skills/triage`)).toMatchObject({
      model: null,
      execution_tier: "browser",
      desktop_integration: desk.id,
      checkpoint_enabled: false,
      browser_start_url: "https://shop.example/",
      browser_allowed_domains: ["shop.example", "cdn.example"],
      browser_auth_integration: shop.id,
      integration_tools: [{ integration_id: shop.id, endpoint_name: "orders" }],
      delivery: "queue",
      urgency_keywords: ["on fire", "urgent"],
    });
  });

  it("is read-only for a reader, and is not tested by a key that may not review it", async () => {
    const team = await newTeam(stage.server.admin);
    await team.admin.post(`/v1/${team.workspaceId}/skills`, taskSkill("triage", { approval_required: true }));
    const reader = await stage.open((await team.keyWith(["SKILLS:READ"])).key, "/skills/triage");
    expect(await input(reader, "Name").isDisabled()).toBe(true);
    expect(await reader.getByRole("button", { name: /Save/ }).count()).toBe(0);
    const author = await stage.open((await team.keyWith(["SKILLS:READ", "SKILLS:WRITE"])).key, "/skills/triage/test");
    await see(author.getByText("It needs REVIEW:WRITE as well."));
  });
});
