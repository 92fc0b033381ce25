import { describe, expect, it } from "vitest";
import { newTeam } from "../../support/team.js";
import { type Cloud, useCloud } from "./cloud.js";

const deploy = useCloud();
const EVENTUALLY = { timeout: 90_000, interval: 100 };

/** A load that waits for a reviewer. Its events have not been delivered yet. */
async function pausedLoad(cloud: Cloud, settings: object = {}) {
  const team = await newTeam(cloud.operator);
  await team.admin.ok("PATCH", "/v1/settings", settings);
  await team.tool("refund");
  await team.skill("refunds", { toolIds: ["refund"] });
  const run = await team.run();
  await cloud.deliver();
  const call = await run.call("skill:refunds");
  expect(call.approvalId).toBeDefined();
  return { team, run, call };
}

/** Resolves once this many Parks have returned. */
function parked(cloud: Cloud, times = 1) {
  const around = cloud.hooks.aroundStep;
  let left = times;
  return new Promise<void>((resolve) => {
    cloud.hooks.aroundStep = async (event, step) => {
      const result = await around(event, step);
      if (event.step === "park" && --left === 0) resolve();
      return result;
    };
  });
}

/** Waits for the only execution to end, and answers the states that it entered. */
async function ended(cloud: Cloud, status = "SUCCEEDED") {
  await expect
    .poll(async () => (await cloud.executions()).map((each) => each.status), EVENTUALLY)
    .not.toContain("RUNNING");
  const executions = await cloud.executions();
  const history = await cloud.history(executions[0]?.executionArn);
  expect(executions, JSON.stringify(history.slice(-3))).toMatchObject([{ status }]);
  return {
    states: history.flatMap(({ stateEnteredEventDetails }) => stateEnteredEventDetails?.name ?? []),
    timeouts: history.filter(({ type }) => type === "TaskTimedOut").length,
  };
}

const ONE_PAUSE = ["Settle", "Pending?", "Park", "Settle", "Pending?", "Settled"];

describe("the approval pause, as deployed", () => {
  it("parks until a reviewer approves, and announces the load", async () => {
    const cloud = await deploy();
    const { team, run, call } = await pausedLoad(cloud);
    await Promise.all([parked(cloud), cloud.deliver()]);
    expect(await cloud.executions()).toMatchObject([{ name: call.approvalId, status: "RUNNING" }]);
    expect(await cloud.receive("audit")).toEqual([]);
    const { reviewUrl } = await team.admin.get(`/v1/approvals/${call.approvalId}`);
    expect(reviewUrl).toBe(`${cloud.outputs.ConsoleUrl}/approvals/${call.approvalId}`);

    await team.approve(call);
    await cloud.deliver();
    expect(await ended(cloud)).toEqual({ states: ONE_PAUSE, timeouts: 0 });
    expect(await run.read(call.callId)).toMatchObject({ status: "completed", output: "Steps of refunds.\n" });
    await cloud.deliver();
    expect(await cloud.receive("audit")).toMatchObject([
      { "detail-type": "agent_skill_loaded", detail: { data: { callId: call.callId } } },
    ]);
  });

  it("ends on a denial, and loads nothing", async () => {
    const cloud = await deploy();
    const { team, run, call } = await pausedLoad(cloud);
    await Promise.all([parked(cloud), cloud.deliver()]);
    await team.admin.post(`/v1/approvals/${call.approvalId}/deny`, { reason: "Not today." });
    await cloud.deliver();
    expect(await ended(cloud)).toEqual({ states: ONE_PAUSE, timeouts: 0 });
    expect(await run.read(call.callId)).toMatchObject({ status: "denied" });
    await cloud.deliver();
    expect(await cloud.receive("audit")).toEqual([]);
  });

  it("expires the approval at its deadline, with nobody reading the run", async () => {
    const cloud = await deploy();
    const { team, call } = await pausedLoad(cloud, { approvalTimeoutSeconds: 15 });
    await cloud.deliver();
    expect(await ended(cloud)).toEqual({ states: ONE_PAUSE, timeouts: 1 });

    // Reading the run would expire it too, so the proof is the event that the bus brings back.
    await cloud.deliver();
    const types = cloud.invocations.map(({ event }) => event["detail-type"]);
    expect(types.filter((type) => type === "approval_expired")).toHaveLength(1);
    expect((await team.admin.send("POST", `/v1/approvals/${call.approvalId}/approve`, {})).status).toBe(409);
    expect(await cloud.receive("audit")).toEqual([]);
  });

  it("does not lose a decision that is delivered before Park has stored its token", async () => {
    const cloud = await deploy();
    const { team, run, call } = await pausedLoad(cloud);
    const park = new Promise<() => void>((reached) => {
      cloud.hooks.aroundStep = async (event, step) => {
        if (event.step === "park") await new Promise<void>(reached);
        return step();
      };
    });
    await cloud.deliver();
    const release = await park;
    await team.approve(call);
    await cloud.deliver();
    expect(cloud.invocations.map(({ event }) => event["detail-type"])).toContain("approval_decided");
    expect(cloud.actions.map(({ name }) => name)).not.toContain("states:SendTaskSuccess");

    release();
    expect(await ended(cloud)).toEqual({ states: ONE_PAUSE, timeouts: 0 });
    expect(await run.events("agent_skill_loaded")).toHaveLength(1);
  });

  it("never parks where the decision came before the execution", async () => {
    const cloud = await deploy();
    const { team, run, call } = await pausedLoad(cloud);
    await team.approve(call);
    await cloud.deliver();
    expect((await ended(cloud)).states).toEqual(["Settle", "Pending?", "Settled"]);
    expect(await run.events("agent_skill_loaded")).toHaveLength(1);
  });

  it("parks again after a signal that no decision stands behind", async () => {
    const cloud = await deploy();
    const { team, run, call } = await pausedLoad(cloud);
    const [first, second] = [parked(cloud), parked(cloud, 2)];
    await Promise.all([first, cloud.deliver()]);
    const { detail } = cloud.invocations.find(({ event }) => event["detail-type"] === "approval_requested")!.event;
    await cloud.functions.approval!.invoke({ detail: { ...detail, type: "approval_decided" } });
    await second;
    expect(await run.events("agent_skill_loaded")).toEqual([]);

    await team.approve(call);
    await cloud.deliver();
    expect((await ended(cloud)).states).toEqual([...ONE_PAUSE.slice(0, 3), ...ONE_PAUSE]);
  });

  it("retries a step that fails", async () => {
    const cloud = await deploy();
    const { team, call } = await pausedLoad(cloud);
    const failing = new Set(["settle", "park"]);
    cloud.hooks.aroundStep = async (event, step) => {
      const result = await step();
      if (failing.delete(event.step)) throw new Error("The reply was lost");
      return result;
    };
    await Promise.all([parked(cloud), cloud.deliver()]);
    await team.approve(call);
    await cloud.deliver();
    expect(await ended(cloud)).toEqual({ states: ONE_PAUSE, timeouts: 0 });
    expect(cloud.invocations.flatMap(({ event }) => event.step ?? [])).toEqual([
      "settle",
      "settle",
      "park",
      "park",
      "settle",
    ]);
  });

  it("leaves a dead letter when a step keeps failing, and the approval can still be decided", async () => {
    const cloud = await deploy({ edit: (definition) => definition.replace(/"MaxAttempts":9/g, '"MaxAttempts":1') });
    const { team, run, call } = await pausedLoad(cloud);
    cloud.hooks.aroundStep = () => Promise.reject(new Error("Out of memory"));
    await cloud.deliver();
    expect((await ended(cloud, "FAILED")).states).toEqual(["Settle", "Dead letter", "Gave up"]);
    const { resource } = cloud.actions.find(({ name }) => name === "sqs:SendMessage")!;
    expect(await cloud.receive(resource.split(":").at(-1)!)).toMatchObject([
      { approval: { approvalId: call.approvalId }, failure: { Cause: expect.stringContaining("Out of memory") } },
    ]);

    await team.approve(call);
    expect(await run.read(call.callId)).toMatchObject({ status: "completed" });
  });
});
