import { once } from "node:events";
import { createServer } from "node:http";
import { generateText } from "ai";
import { expect, it, onTestFinished } from "vitest";
import { Skillgate, withSkills } from "../../sdk/index.js";
import { useDeployment } from "../support/deployment.js";
import { callOf } from "../support/scripted-provider.js";
import { stage } from "./agent-stage.js";

const deployment = useDeployment();

/** A flow that ends when it is released. `onOpen` sees each reply that shows it open, and may add fields to it. */
async function slowFlow(onOpen: (release: () => void) => object | undefined) {
  const staged = await stage(deployment, [callOf("flow__restock")]);
  const { admin, runner } = staged.team;
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const warehouse = createServer((_, response) => void released.then(() => response.end("Restocked.")));
  await once(warehouse.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void warehouse.close());
  const target = { type: "http", url: `http://127.0.0.1:${(warehouse.address() as any).port}/` };
  await admin.post("/v1/flows", { name: "restock", description: "Restocks", target });
  await admin.post("/v1/flows/restock/publish");
  await admin.ok("PATCH", "/v1/agents/support", { flowIds: ["restock"] });

  let path = "";
  const watching: typeof fetch = async (url, init) => {
    const response = await fetch(url, init);
    const body = await response.json();
    if (!["queued", "running"].includes(body.status)) return Response.json(body, { status: response.status });
    path ||= `${new URL(String(url)).pathname}/${body.callId}`;
    return Response.json({ ...body, ...onOpen(release) }, { status: response.status });
  };
  const client = new Skillgate({ url: runner.url, key: runner.key, fetch: watching });
  const messages: any[] = [{ role: "user", content: "Restock" }];
  return {
    provider: staged.provider,
    async end() {
      release();
      await runner.get(`${path}?wait=25`);
    },
    async loop() {
      const conversation = await staged.open({ client, waitForApproval: false });
      const { response } = await generateText({ model: staged.models.openai, messages, ...withSkills(conversation) });
      messages.push(...response.messages);
      return conversation.stop;
    },
  };
}

it("follows a call that answers 202 to its end, even where it does not wait for approvals", async () => {
  const { provider, loop } = await slowFlow((release) => void release());
  provider.say("Done.");
  expect(await loop()).toBeUndefined();
  expect(provider.last.results[0]!.text).toBe("Restocked.");
});

it("goes on past a call that is held for delivery, and hands its result over later", async () => {
  const { provider, loop, end } = await slowFlow(() => ({ delivery: "queue" }));
  provider.say("It has begun.", "It is done.");
  expect(await loop()).toBeUndefined();
  expect(provider.last.results[0]!.text).toContain("flow:restock has started");
  await end();
  await loop();
  expect(provider.last.results[0]!.text).toBe("Restocked.");
  expect(provider.last.messages.at(-1)!.text).toContain("flow:restock has ended: completed");
});

it("takes a call that awaits another run's approval for a pause", async () => {
  const awaiting = { runId: "run_child", approvalId: "approval_child" };
  const { provider, loop, end } = await slowFlow(() => ({ awaiting }));
  expect(await loop()).toMatchObject({ reason: "approval_pending", calls: [{ awaiting }] });
  await end();
  provider.say("Done.");
  await loop();
  expect(provider.last.results[0]!.text).toBe("Restocked.");
});
