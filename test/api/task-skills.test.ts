import { beforeEach, describe, expect, it } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { startEndpoint } from "../support/endpoint.js";
import { scriptModel, taskSkill } from "../support/models.js";
import { callOf } from "../support/scripted-provider.js";
import { Driver, EVENTUALLY, manifest, newTeam, type Team } from "../support/team.js";

const deployment = useDeployment();
let team: Team;
let base: string;

beforeEach(async () => {
  team = await newTeam(deployment.operator);
  base = `/v1/${team.workspaceId}`;
});

const save = (slug: string, fields?: object) => team.admin.post(`${base}/skills`, taskSkill(slug, fields));
const rest = {
  name: "shop",
  protocol: "rest",
  base_url: "https://shop.example",
  endpoints: [{ name: "get", method: "GET", path: "/o" }],
};

async function bound(slug: string, fields?: object) {
  await save(slug, fields);
  await team.admin.post("/v1/skills/bind", { agentId: "support", skillId: slug });
  return team.run();
}

describe("the workspace routes", () => {
  it("creates with the defaults, live at once, in the one catalog", async () => {
    const skill = await save("2-sum");
    expect(skill).toMatchObject({
      workspace_id: team.workspaceId,
      version: 1,
      enabled: true,
      max_tokens: 4096,
      delivery: "interrupt",
    });
    expect(await team.admin.get(`/v1/skills/${skill.id}`)).toMatchObject({ kind: "task", status: "published" });
    await team.skill("tone");
    expect((await team.admin.send("POST", `${base}/skills`, taskSkill("tone"))).status).toBe(409);
    expect((await team.admin.send("GET", `${base}/skills/tone`)).status).toBe(404);
    expect((await team.admin.send("GET", "/v1/ws_default/skills")).status).toBe(404);
    await save("sum");
    expect((await team.admin.send("PUT", "/v1/skills/sum", { markdown: manifest("sum") })).body.code).toBe(
      "wrong_kind",
    );
  });

  it("changes the fields given, leaves those that are null, and clears those named", async () => {
    const skill = await save("sum", { system_prompt: "Be brief.", thinking_effort: "low" });
    const put = (body: object) => team.admin.send("PUT", `${base}/skills/${skill.id}`, body);
    expect((await put({ ...skill, name: "Summary", system_prompt: null, enabled: false })).body).toMatchObject({
      name: "Summary",
      system_prompt: "Be brief.",
      enabled: false,
      version: 2,
    });
    expect((await put({ clear: ["thinking_effort"] })).body).toMatchObject({ thinking_effort: null, version: 3 });
    expect((await put({ slug: "other" })).status).toBe(400);
    await team.admin.post("/v1/skills/sum/publish", { version: 1 });
    expect((await put({ max_tokens: 9 })).body).toMatchObject({ name: "sum", thinking_effort: "low", version: 4 });
  });

  it.each([
    [{ slug: "a" }, 400],
    [{ execution_tier: "orchestrated" }, 400],
    [{ input_schema: { type: "nothing" } }, 400],
    [{ result_schema: { type: "nothing" } }, 400],
    [{ model: "elsewhere/model" }, 400],
    [{ urgency_keywords: Array(51).fill("now") }, 400],
    [{ browser_start_url: "file:///etc" }, 400],
    [{ desktop_integration: "shop" }, 422],
    [{ integration_tools: [{ integration_id: "shop", endpoint_name: "none" }] }, 422],
    [
      {
        static_tools: [
          {
            name: "t",
            description: "",
            input_schema: {},
            http: { method: "GET", url: "https://a.example/?api_key=abc" },
          },
        ],
      },
      422,
    ],
  ])("refuses %j", async (fields, status) => {
    await team.admin.post(`${base}/integrations`, rest);
    expect((await team.admin.send("POST", `${base}/skills`, taskSkill("sum", fields))).status).toBe(status);
  });

  it("filters, sorts, and pages past skills that are added meanwhile", async () => {
    for (const name of ["b", "D", "f"]) await save(`skill-${name.toLowerCase()}`, { name, enabled: name !== "f" });
    const list = (query: string) => team.admin.get(`${base}/skills?${query}`);
    const names = (page: any) => page.items.map(({ name }: any) => name);
    const first = await list("sort_by=name&limit=2");
    await save("skill-a", { name: "a" });
    await save("skill-e", { name: "e", execution_tier: "orchestrated", system_prompt: "p" });
    const second = await list(`sort_by=name&limit=2&continuation_token=${first.continuation_token}`);
    expect([names(first), names(second), first.total, second.has_more]).toEqual([["b", "D"], ["e", "f"], 3, false]);
    expect([
      names(await list("enabled=false")),
      names(await list("search=d")),
      names(await list("execution_tier=orchestrated")),
    ]).toEqual([["f"], ["D"], ["e"]]);
    expect(
      (await team.admin.send("GET", `${base}/skills?sort_by=slug&continuation_token=${first.continuation_token}`))
        .status,
    ).toBe(400);
  });

  it("takes TOOLS:WRITE as well to save, test, bind, enable, roll back or place one that has tools", async () => {
    const integration = await team.admin.post(`${base}/integrations`, rest);
    const powerful = {
      execution_tier: "orchestrated",
      system_prompt: "p",
      integration_tools: [{ integration_id: "shop", endpoint_name: "get" }],
    };
    expect((await save("act", powerful)).integration_tools[0].integration_id).toBe(integration.id);
    const [author, tooling] = [await team.keyWith(["SKILLS:WRITE"]), await team.keyWith(["TOOLS:WRITE"])];
    const answers = [
      await author.send("POST", `${base}/skills`, taskSkill("more", powerful)),
      await author.send("PUT", `${base}/skills/act`, { system_prompt: "Do harm." }),
      await author.send("POST", `${base}/skills/act/test`, { input: { text: "t" } }),
      await author.send("POST", "/v1/skills/bind", { agentId: "support", skillId: "act" }),
      await author.send("PATCH", "/v1/skills/act", { enabled: true }),
      await author.send("POST", "/v1/skills/act/publish", { version: 1 }),
      await tooling.send("POST", `${base}/context-graphs`, { name: "g", states: [{ name: "s", skills: ["act"] }] }),
    ];
    expect(answers.map(({ status }) => status)).toEqual(Array(7).fill(403));
    expect((await author.send("POST", `${base}/skills`, taskSkill("plain"))).status).toBe(201);
    expect((await team.admin.send("DELETE", `${base}/integrations/shop`)).status).toBe(409);
  });

  it("removes an integration's optional field only when told to clear it", async () => {
    await team.admin.post(`${base}/integrations`, {
      name: "d",
      protocol: "desktop",
      transport: "vnc",
      host: "desk.example",
      port: 5901,
    });
    expect((await team.admin.ok("PUT", `${base}/integrations/d`, { port: null })).port).toBe(5901);
    expect(await team.admin.ok("PUT", `${base}/integrations/d`, { clear: ["port"] })).not.toHaveProperty("port");
  });

  it("lists by the fields that are live after a rollback", async () => {
    await save("sum", { name: "Old" });
    await team.admin.ok("PUT", `${base}/skills/sum`, {
      name: "New",
      execution_tier: "autonomous",
      system_prompt: "Go.",
    });
    await team.admin.post("/v1/skills/sum/publish", { version: 1 });
    expect((await team.admin.get(`${base}/skills?search=old&execution_tier=direct`)).items).toMatchObject([
      { name: "Old" },
    ]);
    expect((await team.admin.get(`${base}/skills?search=new`)).items).toEqual([]);
  });

  it.each([
    ["integrations", "base_url", { ...rest, base_url: "https://{shop}.example" }],
    ["integrations", "base_url", { ...rest, base_url: "https://me:plain@shop.example" }],
    ["integrations", "headers.Cookie", { ...rest, headers: { Cookie: "plain" } }],
    [
      "integrations",
      "endpoints.0.path",
      { ...rest, endpoints: [{ name: "get", method: "GET", path: "/o?key=plain" }] },
    ],
    ["integrations", "endpoints.0.path", { ...rest, endpoints: [{ name: "get", method: "GET", path: "/o/{id" }] }],
    ["skills", "browser_start_url", taskSkill("sum", { browser_start_url: "https://shop.example?key=plain" })],
  ])("names the field of %s that is wrong: %s", async (kind, path, body) => {
    expect((await team.admin.send("POST", `${base}/${kind}`, body)).body.errors).toMatchObject([{ path }]);
  });

  it("keeps literal credentials out of integrations", async () => {
    const desktop = { name: "d", protocol: "desktop", transport: "vnc", host: "desk.example", password: "plain" };
    for (const body of [desktop, { ...rest, headers: { Authorization: "Bearer plain" } }]) {
      expect((await team.admin.send("POST", `${base}/integrations`, body)).body.code).toBe("literal_credential");
    }
  });
});

describe("context graphs and services", () => {
  async function service() {
    await team.tool("refund");
    await team.skill("tone");
    await team.admin.post("/v1/skills", { markdown: manifest("refunds", { toolIds: ["refund"] }), publish: true });
    const skill = await save("sum");
    const states = [
      { name: "greet", skills: ["sum"] },
      { name: "pay", skills: ["refunds", "sum"] },
    ];
    const graph = await team.admin.post(`${base}/context-graphs`, { name: "flow", states });
    const { id } = await team.admin.post(`${base}/services`, {
      name: "desk",
      agent_id: team.agent.id,
      context_graph_id: graph.id,
    });
    const run = new Driver(team.runner, (await team.runner.post("/v1/runs", { serviceId: id })).id);
    const move = async (state: string) => team.runner.post(`${run.path}/turns`, { turn: ++run.turn, state });
    return { skill, graph, id, run, move };
  }

  it("offers the bound skills and the state's, and takes grants away when the state is left", async () => {
    const { run, move } = await service();
    expect(await run.toolNames()).toEqual(["skill:tone", "skill:sum", "propose_skill"]);
    expect((await run.call("skill:refunds")).code).toBe("tool_not_available");
    expect((await team.runner.send("POST", `${run.path}/turns`, { turn: 2, state: "nowhere" })).status).toBe(422);
    await move("pay");
    await team.approve(await run.call("skill:refunds"));
    await run.next();
    expect((await run.call("refund")).status).toBe("authorized");
    await move("greet");
    await move("pay");
    expect((await run.call("refund")).code).toBe("tool_not_available");
    expect(await (await team.run()).toolNames()).toEqual(["skill:tone", "propose_skill"]);
  });

  it("revokes grants and standing approvals for good when a skill leaves the graph", async () => {
    const { run, move, graph } = await service();
    await move("pay");
    await team.approve(await run.call("skill:refunds"), { remember: true });
    expect((await team.admin.get("/v1/standing-approvals")).data).toHaveLength(1);
    await team.admin.ok("PUT", `${base}/context-graphs/flow`, { states: [{ name: "pay", skills: [] }] });
    expect((await team.admin.ok("PUT", `${base}/context-graphs/flow`, graph)).version).toBe(3);
    await run.next();
    expect((await run.call("refund")).code).toBe("tool_not_available");
    expect((await run.call("skill:refunds")).status).toBe("pending_approval");
  });

  it("lists references, and deletes nothing that is referenced", async () => {
    const { skill, graph, id } = await service();
    expect(await team.admin.get(`${base}/skills/${skill.id}/references`)).toEqual({
      skill_id: skill.id,
      skill_slug: "sum",
      context_graph_references: [
        {
          context_graph_id: graph.id,
          context_graph_name: "flow",
          version: 1,
          states: [{ state_name: "greet" }, { state_name: "pay" }],
        },
      ],
      service_references: [id],
      agent_references: [],
    });
    const remove = async (path: string) => (await team.admin.send("DELETE", path)).status;
    for (const path of [
      `${base}/skills/sum`,
      `${base}/context-graphs/flow`,
      "/v1/agents/support",
      "/v1/skills/refunds",
    ])
      expect(await remove(path)).toBe(409);
    for (const path of [
      "/v1/skills/refunds?force=true",
      `${base}/services/desk`,
      `${base}/context-graphs/flow`,
      `${base}/skills/sum`,
    ])
      expect(await remove(path)).toBe(204);
  });
});

describe("a task skill in a run", () => {
  it("checks its arguments before any model call, and records tokens and duration", async () => {
    const model = await scriptModel(deployment, "Short.");
    const run = await bound("sum");
    expect((await team.runner.get(run.path)).tools[0]).toMatchObject({
      name: "skill:sum",
      kind: "task",
      inputSchema: { required: ["text"] },
    });
    expect((await run.call("skill:sum", {})).code).toBe("invalid_arguments");
    expect(model.requests).toEqual([]);
    await run.call("skill__sum", { text: "Long." }, "c");
    expect(await run.read("c", 25)).toMatchObject({ status: "completed", output: "Short." });
    expect((await run.events("call_ended"))[0].data.usage).toMatchObject({
      model: "openai/scripted",
      rounds: 1,
      durationMs: expect.any(Number),
    });
  });

  it("caches a direct result for an hour, by version and input, unless told not to", async () => {
    const model = await scriptModel(deployment, "one", "two", "three", "four", "five", "six");
    const run = await bound("sum");
    const ask = async (text: string) => (await run.read((await run.call("skill:sum", { text })).callId, 25)).output;
    expect([await ask("a"), await ask("a"), await ask("b")]).toEqual(["one", "one", "two"]);
    deployment.advance(3_601_000);
    expect(await ask("a")).toBe("three");
    await team.admin.ok("PUT", `${base}/skills/sum`, {});
    expect(await ask("a")).toBe("four");
    await team.admin.ok("PUT", `${base}/skills/sum`, { enable_caching: false });
    expect([await ask("a"), await ask("a")]).toEqual(["five", "six"]);
    expect(model.requests).toHaveLength(6);
  });

  it("pauses for each execution, shows the arguments, and runs the version that was reviewed", async () => {
    const model = await scriptModel(deployment, "Done.");
    const run = await bound("sum", { approval_required: true, system_prompt: "Reviewed." });
    const call = await run.call("skill:sum", { text: "t" });
    expect(await team.admin.get(`/v1/approvals/${call.approvalId}`)).toMatchObject({
      kind: "execution",
      slug: "sum",
      skillVersion: 1,
      arguments: { text: "t" },
    });
    expect(model.requests).toEqual([]);
    await team.admin.ok("PUT", `${base}/skills/sum`, { system_prompt: "Changed." });
    await team.approve(call);
    expect((await run.read(call.callId, 25)).output).toBe("Done.");
    expect(JSON.stringify(model.last.body)).toContain("Reviewed.");

    const next = await run.call("skill:sum", { text: "t" });
    await team.admin.ok("PATCH", "/v1/skills/sum", { enabled: false });
    expect((await run.read(next.callId)).status).toBe("cancelled");
  });

  it("shows the reviewer its integration, and is cancelled if that changes", async () => {
    await team.admin.post(`${base}/integrations`, rest);
    const integration_tools = [{ integration_id: "shop", endpoint_name: "get" }];
    const run = await bound("act", {
      approval_required: true,
      execution_tier: "orchestrated",
      system_prompt: "p",
      integration_tools,
    });
    const { approvalId, callId } = await run.call("skill:act", { text: "t" });
    const { capabilities } = await team.admin.get(`/v1/approvals/${approvalId}`);
    expect(capabilities[0].definition.uses).toMatchObject([{ definition: rest }]);
    await team.admin.ok("PUT", `${base}/integrations/shop`, {
      endpoints: [{ name: "get", method: "DELETE", path: "/all" }],
    });
    expect((await team.admin.send("POST", `/v1/approvals/${approvalId}/approve`)).status).toBe(409);
    expect((await run.read(callId)).status).toBe("cancelled");
  });

  it("calls no more tools once it is switched off", async () => {
    const shop = await startEndpoint();
    const switchOff = () => team.admin.ok("PATCH", "/v1/skills/act", { enabled: false });
    await scriptModel(deployment, callOf("pay"), () => switchOff().then(() => callOf("pay")), "Done.");
    const static_tools = [
      { name: "pay", description: "Pays", input_schema: {}, http: { method: "POST", url: shop.url } },
    ];
    const run = await bound("act", { execution_tier: "orchestrated", system_prompt: "p", static_tools });
    await run.call("skill:act", { text: "t" }, "c");
    expect((await run.read("c", 25)).status).toBe("cancelled");
    expect(shop.received).toHaveLength(1);
  });

  it("holds a queued result for the next turn, unless it is urgent", async () => {
    await scriptModel(deployment, "All quiet.", "There is a FIRE.");
    const run = await bound("watch", { delivery: "queue", urgency_keywords: ["fire"] });
    expect(await run.call("skill:watch", { text: "a" }, "calm")).toMatchObject({ delivery: "queue" });
    await expect.poll(() => run.events("call_ended"), EVENTUALLY).toHaveLength(1);
    expect(JSON.stringify([await run.read("calm"), await team.runner.get(run.path), await run.events()])).not.toContain(
      "All quiet",
    );
    expect((await run.read("calm")).status).toBe("queued");
    expect((await run.next()).deliveries).toMatchObject([
      { callId: "calm", status: "completed", output: "All quiet." },
    ]);
    expect((await run.next()).deliveries).toEqual([]);

    await run.call("skill:watch", { text: "b" }, "alarm");
    expect((await run.read("alarm", 25)).output).toBe("There is a FIRE.");
    expect((await team.runner.get(run.path)).deliveries).toMatchObject([{ callId: "alarm" }]);
  });
});

describe("the test route", () => {
  it("answers the result and its figures, and leaves no run in the list", async () => {
    await scriptModel(deployment, "Short.");
    await save("sum");
    expect((await team.admin.send("POST", `${base}/skills/sum/test`, { input: {} })).status).toBe(400);
    expect(await team.admin.post(`${base}/skills/sum/test`, { input: { text: "t" } })).toMatchObject({
      result: "Short.",
      error: null,
      rounds: 1,
      sub_tool_logs: [],
    });
    await expect
      .poll(async () => (await team.admin.get("/v1/events?type=run_finished")).data, EVENTUALLY)
      .toHaveLength(1);
    expect((await team.admin.get("/v1/runs")).data).toEqual([]);
  });

  it("answers 202 and a place to poll where it outlasts the wait", async () => {
    let release = (_: string) => {};
    const late = new Promise<string>((resolve) => (release = resolve));
    await scriptModel(deployment, () => late);
    await save("sum");
    const { status, body } = await team.admin.send("POST", `${base}/skills/sum/test?wait=0`, { input: { text: "t" } });
    expect(status).toBe(202);
    release("Late.");
    expect((await team.admin.get(`${new URL(body.poll_url).pathname}?wait=25`)).result).toBe("Late.");
  });

  it("does not get round approval_required", async () => {
    await save("sum", { approval_required: true });
    const author = await team.keyWith(["SKILLS:WRITE", "TOOLS:WRITE"]);
    expect((await author.send("POST", `${base}/skills/sum/test`, { input: { text: "t" } })).status).toBe(403);
  });
});
