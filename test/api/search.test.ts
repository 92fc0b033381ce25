import { expect, it } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { newTeam } from "../support/team.js";

const deployment = useDeployment();
const markdown = (name: string, description: string) =>
  `---\nname: ${name}\ndescription: ${description}\n---\nBody of ${name}.`;

it("finds only what the agent is offered now, and loads it through the same gate", async () => {
  const team = await newTeam(deployment.operator, { skillListing: "search" });
  await team.tool("refund");
  await team.skill("refunds", { toolIds: ["refund"] });
  await team.skill("stock", undefined, { markdown: markdown("stock", "Counting boxes on shelves") });
  await team.skill("pandian", undefined, { markdown: markdown("pandian", "盘点库存时加载") });
  await team.admin.post("/v1/skills", { markdown: markdown("unbound", "Counting money"), publish: true });
  const run = await team.run();
  const found = async (query: string) =>
    (await run.call("search_skills", { query })).output.skills.map(({ slug }: any) => slug);

  expect(await run.toolNames()).toEqual(["search_skills", "load_skill", "propose_skill"]);
  expect(await found("how to count a box")).toEqual(["stock"]);
  expect(await found("库存")).toEqual(["pandian"]);
  expect(await found("((*")).toEqual([]);
  expect((await run.call("load_skill", { slug: "stock" })).output).toBe("Body of stock.");
  expect((await run.call("load_skill", { slug: "unbound" })).code).toBe("tool_not_available");

  const load = await run.call("load_skill", { slug: "refunds" });
  expect(load.status).toBe("pending_approval");
  await team.approve(load);
  expect((await run.next()).tools.at(-1).name).toBe("refund");

  await team.admin.ok("PUT", "/v1/skills/stock", { markdown: markdown("stock", "Weighing pallets"), publish: true });
  await team.admin.ok("PATCH", "/v1/skills/pandian", { enabled: false });
  expect([await found("count"), await found("pallet"), await found("库存")]).toEqual([[], ["stock"], []]);
});
