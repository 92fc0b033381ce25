import { once } from "node:events";
import { describe, expect, it } from "vitest";
import { json, startEndpoint } from "../support/endpoint.js";
import { callOf } from "../support/scripted-provider.js";
import { KEY, LOOKUP, PROTOCOLS, rawStage, stage, URGENCY, wireReply } from "./stage.js";

const failure = (code: string, words: string) => ({ code, message: expect.stringContaining(words) });
const busy = (after: string) => (response: any) => response.writeHead(429, { "retry-after": after }).end("Slow down");

describe.each(PROTOCOLS)("faults of %s", (protocol) => {
  it("retries a 429 and a 5xx", async () => {
    const { model, run } = await stage(
      protocol,
      { status: 429, error: "Busy" },
      { status: 529, error: "Full" },
      "Done.",
    );
    expect(await run()).toMatchObject({ output: "Done.", rounds: 1, inputTokens: 10 });
    expect(model.requests).toHaveLength(3);
  });

  it("does not retry a 401, and does not repeat the key that it quotes", async () => {
    const { model, run } = await stage(protocol, { status: 401, error: `Wrong key ${KEY}.` });
    expect((await run()).failure).toMatchObject(failure("model_error", "answered 401: Wrong key [redacted]."));
    expect(model.requests).toHaveLength(1);
  });

  it("ends with a refusal, whose tokens count", async () => {
    const { run } = await rawStage(protocol, wireReply(protocol, "Not that.", "refused"));
    expect(await run()).toMatchObject({ failure: failure("model_refused", "Not that."), inputTokens: 100, rounds: 1 });
  });

  it("marks text that max_tokens cut, and fails JSON that it cut", async () => {
    const { run } = await rawStage(protocol, wireReply(protocol, "12", "length"));
    expect((await run({ max_tokens: 7 })).output).toBe("12… [truncated at max_tokens, 7]");
    expect((await run({ use_structured_output: true })).failure).toMatchObject(failure("max_tokens", "4096"));
  });

  it("ends with output that breaks result_schema or is no JSON", async () => {
    const { run } = await stage(protocol, '{"urgency":"purple"}', "Quite urgent.");
    expect((await run({ result_schema: URGENCY })).failure).toMatchObject({
      code: "invalid_result",
      message: `The model's answer does not fit result_schema: result.urgency must be equal to one of the allowed values: ["low","high"].`,
    });
    expect((await run({ result_schema: URGENCY })).failure).toMatchObject(failure("invalid_result", "not valid JSON"));
  });

  it("ends at max_agent_turns, without running calls that nobody would read", async () => {
    const { model, run } = await stage(protocol, ...Array(5).fill(callOf("lookup", { order: "7" })));
    const result = await run({ static_tools: [LOOKUP], max_agent_turns: 3 }, { mocks: { lookup: "again" } });
    expect(result).toMatchObject({ failure: failure("max_agent_turns", "(3)"), rounds: 3, inputTokens: 30 });
    expect([model.requests.length, result.toolLog.length]).toEqual([3, 2]);
  });

  it("ends with a reply that is not the protocol's", async () => {
    const { run } = await rawStage(protocol, (response) => response.end("<html>Welcome</html>"));
    expect((await run()).failure).toMatchObject(failure("model_error", "Invalid JSON"));
  });
});

it("ends with a refusal that Chat Completions gives in its own field", async () => {
  const choices = [{ message: { role: "assistant", content: null, refusal: "Not that." }, finish_reason: "stop" }];
  const { run } = await rawStage("openai", { choices });
  expect((await run()).failure).toMatchObject(failure("model_refused", "Not that."));
});

it("quotes an error that is not in the protocol's shape", async () => {
  const { run } = await rawStage("openai", (response) => json(response, { error: "model 'qwen3' not found" }, 404));
  expect((await run()).failure).toMatchObject(failure("model_error", "model 'qwen3' not found"));
});

it("waits as long as Retry-After asks", async () => {
  const { run } = await rawStage("openai", busy("1"), wireReply("openai", "Done."));
  const began = performance.now();
  expect((await run()).output).toBe("Done.");
  expect(performance.now() - began).toBeGreaterThan(990);
});

it.each(["3600", new Date(Date.now() + 3_600_000).toUTCString()])(
  "gives up at once on a wait past timeout_s (%#)",
  async (after) => {
    const { server, run } = await rawStage("openai", busy(after));
    expect((await run()).failure).toMatchObject(failure("timeout", "answered 429"));
    expect(server.received).toHaveLength(1);
  },
);

it("tries a dropped connection again, and reports a server that is not there", async () => {
  const { server, run } = await rawStage("openai", (response) => response.destroy(), wireReply("openai", "Done."));
  expect((await run()).output).toBe("Done.");
  await server.close();
  expect((await run()).failure).toMatchObject(failure("model_error", "Cannot connect"));
});

describe("timeout_s", () => {
  it("closes the request to the model", async () => {
    const closed: Promise<unknown>[] = [];
    const { run } = await rawStage("openai", (response) => closed.push(once(response, "close")));
    expect((await run({ timeout_s: 2 }, { secondsLeft: 2 })).failure).toMatchObject(failure("timeout", "(2 s)"));
    expect(await Promise.all(closed)).toHaveLength(1);
  });

  it("closes the request of a tool, and asks the model no more", async () => {
    const closed: Promise<unknown>[] = [];
    const shop = await startEndpoint((response) => closed.push(once(response, "close")));
    const { model, run } = await stage("openai", callOf("lookup", { order: "7" }), "Too late.");
    const static_tools = [{ ...LOOKUP, http: { method: "POST" as const, url: shop.url } }];
    expect(await run({ static_tools }, { secondsLeft: 3 })).toMatchObject({ failure: { code: "timeout" }, rounds: 1 });
    expect([(await Promise.all(closed)).length, model.requests.length]).toEqual([1, 1]);
  });

  it("starts nothing when earlier workers spent it all", async () => {
    const { model, run } = await stage("openai", "Done.");
    expect((await run({}, { secondsLeft: -1 })).failure.code).toBe("timeout");
    expect(model.requests).toEqual([]);
  });
});

it("rethrows the abort of a worker that hands over", async () => {
  const worker = new AbortController();
  const reason = new Error("Handing over");
  const { run } = await rawStage("anthropic", () => worker.abort(reason));
  await expect(run({}, { signal: worker.signal })).rejects.toBe(reason);
});
