import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CallFailure } from "../../shared/execution/failure.js";
import { BOUNDS } from "../../shared/execution/model/bounds.js";
import { runLoop } from "../../shared/execution/model/loop.js";
import { newState, withUserMessage } from "../../shared/execution/model/state.js";
import type { LoopState } from "../../shared/execution/model/types.js";
import { callOf, type SeenRequest } from "../support/scripted-provider.js";
import { loopOf, PROTOCOLS, stage, toolOf } from "./stage.js";

const stored = (state: LoopState): LoopState => JSON.parse(JSON.stringify(state));
const echoId = toolOf("act", async (_, { id }) => ({ output: id }));
const texts = (messages: { text: string }[]) => messages.map(({ text }) => text);
const paused = new Error("Paused");
const pausing = toolOf("act", () => Promise.reject(paused), true);

describe.each(PROTOCOLS)("the loop on %s", (protocol) => {
  it("keeps ids unique when the provider repeats its own, over several exchanges", async () => {
    const twice = { calls: [0, 1].map(() => ({ name: "act", id: "same" })) };
    const { model, platform } = await stage(protocol, twice, "One.", callOf("act", {}, "functions.act:0"), "Two.");
    const first = newState("Go");
    await runLoop(loopOf([echoId]), first, platform);
    const second = withUserMessage(stored(first), "Again");
    expect(await runLoop(loopOf([echoId]), second, platform)).toEqual({ text: "Two." });
    expect(texts(model.last.results)).toEqual(["c1", "c2", "c3"]);
    expect(second).toMatchObject({ rounds: 2, inputTokens: 20, toolLog: [{ output: "c3", succeeded: true }] });
  });

  it("shows screenshots as images, the newest three only", async () => {
    const shot = (id: string) => Buffer.from(`picture ${id}`).toString("base64");
    const look = toolOf("look", async (_, { id }) => ({
      output: id,
      image: { mediaType: "image/png", data: shot(id) },
    }));
    const both = { calls: [{ name: "look" }, { name: "look" }] };
    const { model, platform } = await stage(protocol, both, callOf("look"), both, "Seen.");
    const state = newState("Go");
    await runLoop(loopOf([look]), state, platform);
    const blocks = model.last.body.messages.flatMap(({ role, content }: any) => (role === "user" ? content : []));
    const images = blocks.filter((block: any) => block.image ?? block.image_url ?? block.type === "image");
    const block = (data: string) =>
      ({
        anthropic: { type: "image", source: { type: "base64", media_type: "image/png", data } },
        openai: { type: "image_url", image_url: { url: `data:image/png;base64,${data}` } },
        bedrock: { image: { format: "png", source: { bytes: data } } },
      })[protocol];
    expect(images).toEqual(["c3", "c4", "c5"].map(shot).map(block));
    expect(JSON.stringify(state)).not.toContain(shot("c2"));
  });

  it("closes a dangling call when the user speaks again, and gets past an empty answer", async () => {
    const { model, platform } = await stage(protocol, callOf("act"), "", "Fine.");
    const first = newState("Go");
    await expect(runLoop(loopOf([pausing]), first, platform)).rejects.toBe(paused);
    const second = withUserMessage(first, "Never mind");
    expect(await runLoop(loopOf([pausing]), second, platform)).toEqual({ text: "" });
    expect(await runLoop(loopOf([pausing]), withUserMessage(second, "Well?"), platform)).toEqual({ text: "Fine." });
    expect(texts(model.last.messages.slice(2))).toEqual([expect.stringContaining("moved on"), "Never mind", "Well?"]);
  });

  it("serves a tool named like a member of every object", async () => {
    const { model, platform } = await stage(
      protocol,
      ({ toolNames }) => callOf(toolNames[0]!),
      callOf("valueOf"),
      "Done.",
    );
    await runLoop(loopOf([{ ...echoId, name: "valueOf" }]), newState("Go"), platform);
    expect(texts(model.last.results)).toEqual(["c1", "c2"]);
  });

  it("tells the model of an unknown tool and of arguments that are no object", async () => {
    const calls = [{ name: "fly" }, { name: "act", input: [1] }];
    const { model, platform } = await stage(protocol, { calls }, "Sorry.");
    await runLoop(loopOf([echoId]), newState("Go"), platform);
    expect(texts(model.last.results)).toEqual([
      expect.stringContaining('no tool named "fly"'),
      expect.stringContaining("not a JSON object"),
    ]);
  });
});

it("reads empty arguments as none, and refuses those that are broken JSON", async () => {
  const calls = ["", '{"order": '].map((input) => ({ name: "act", input }));
  const { model, platform } = await stage("openai", { calls }, "Done.");
  await runLoop(loopOf([echoId]), newState("Go"), platform);
  expect(texts(model.last.results)).toEqual(["c1", expect.stringContaining("not a JSON object")]);
});

it("asks for each round's tools and notes, and lets another tool answer an unknown name", async () => {
  const { model, platform } = await stage("anthropic", callOf("hidden", { a: 1 }), "Done.");
  const round = async (number: number) => ({
    tools: [toolOf(`tool${number}`, echoId.execute)],
    notes: number === 2 ? ["A result arrived."] : [],
    otherTool: (name: string) => toolOf(name, async (input) => ({ output: { name, input }, isError: true })),
  });
  await runLoop(loopOf([], { round }), newState("Go"), platform);
  expect(model.requests.map(({ toolNames }) => toolNames)).toEqual([["tool1"], ["tool2"]]);
  expect(model.last.messages.slice(2)).toMatchObject([
    { text: '{"name":"hidden","input":{"a":1}}', isError: true },
    { role: "user", text: "A result arrived." },
  ]);
});

it("tells a note once, though its request failed the first time", async () => {
  const { model, platform } = await stage("openai", { status: 400, error: "No" }, "Done.");
  const loop = loopOf([], { round: async () => ({ tools: [], notes: ["News"] }) });
  const state = newState("Go");
  await expect(runLoop(loop, state, platform)).rejects.toThrow("400");
  await runLoop(loop, state, platform);
  expect(texts(model.last.messages)).toEqual(["Go", "News"]);
});

it("ends with a tool's CallFailure, and logs the call", async () => {
  const { platform } = await stage("openai", callOf("act"));
  const dead = new CallFailure("desktop_lost", "The desktop is gone.");
  const state = newState("Go");
  await expect(runLoop(loopOf([toolOf("act", () => Promise.reject(dead))]), state, platform)).rejects.toBe(dead);
  expect(state.toolLog).toMatchObject([{ output: "The desktop is gone.", succeeded: false }]);
});

it("bounds what tools add to the history and the log", async () => {
  const calls = Array(BOUNDS.loggedCalls + 5).fill({ name: "act" });
  const { model, platform } = await stage("openai", { calls }, "Done.");
  const state = newState("Go");
  await runLoop(loopOf([toolOf("act", async () => ({ output: "😀".repeat(100_000) }))]), state, platform);
  const results = texts(model.last.results);
  expect(results[0]).toContain("dropped");
  expect(results.at(-1)).toMatch(/😀… \[truncated from 200000 characters\]$/u);
  expect(results.join("").length).toBeLessThan(BOUNDS.historyOutputChars * 1.05);
  expect(state.toolLog).toHaveLength(BOUNDS.loggedCalls);
  expect(String(state.toolLog[0]!.output).length).toBeLessThanOrEqual(BOUNDS.loggedChars);
});

describe("a resumed loop", () => {
  it("calls a gated tool again with the same id, in the round that asked for it", async () => {
    const { model, platform } = await stage("openai", callOf("act"), "Done.");
    const state = newState("Go");
    await expect(runLoop(loopOf([pausing]), state, platform)).rejects.toBe(paused);
    const asked: number[] = [];
    const round = async (number: number) => {
      asked.push(number);
      return { tools: [{ ...echoId, gated: true }] };
    };
    await runLoop(loopOf([], { round }), stored(state), platform);
    expect([asked, texts(model.last.results)]).toEqual([[1, 2], ["c1"]]);
  });

  it("returns an answer that it has, without a request or even a model", async () => {
    const { model, platform, environment } = await stage("openai", '{"a":1}');
    const loop = loopOf([], { structured: { schema: null } });
    const state = newState("Go");
    await runLoop(loop, state, platform);
    environment.SKILLGATE_MODEL = undefined;
    expect(await runLoop(loop, stored(state), platform)).toEqual({ text: '{"a":1}', json: { a: 1 } });
    expect(model.requests).toHaveLength(1);
  });

  it("starts no call twice and loses no result, wherever it dies", async () => {
    const { model, platform } = await stage("anthropic");
    const step = (n: number) => ({ name: "act", input: { n } });
    const next = ({ results: { length } }: SeenRequest) =>
      length < 4 ? { calls: [step(length), step(length + 1)] } : "Done.";
    model.say(...Array(2000).fill(next));

    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(fc.nat(30), { maxLength: 8 }), async (deaths) => {
        let moment = 0;
        const mayDie = () => {
          if (deaths.includes(moment++)) throw paused;
        };
        const effects: unknown[] = [];
        let saved = newState("Go");
        const act = toolOf("act", async ({ n }) => {
          effects.push(n);
          mayDie();
          return { output: `did ${n}` };
        });
        const save = async (state: LoopState) => {
          mayDie();
          saved = stored(state);
          mayDie();
        };
        const attempt = () => runLoop(loopOf([act], { save }), stored(saved), platform);
        while (!(await attempt().catch((error) => void expect(error).toBe(paused))));

        expect(effects).toEqual([...new Set(effects)]);
        expect(model.last.results).toHaveLength(4);
        for (const [n, { text }] of model.last.results.entries()) {
          expect(text).toMatch(effects.includes(n) ? new RegExp(`^did ${n}$|^Outcome unknown`) : /^Outcome unknown/);
        }
        const unknown = model.last.results.filter(({ isError }) => isError);
        expect(unknown.length).toBeLessThanOrEqual(deaths.length);
      }),
      { seed: 5, numRuns: 40 },
    );
  });
});
