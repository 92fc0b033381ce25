import { describe, expect, it } from "vitest";
import { reachOf } from "./reach.js";

const http = (url: string, headers?: object) => ({ name: "send", http: { method: "POST", url, headers } });

describe("reachOf", () => {
  it.each([
    ["https://shop.example@evil.example/x", "evil.example"],
    ["https://user:{{secret:PASS}}@shop.example:8443/{id}", "shop.example:8443"],
    ["https://sh\u043ep.example/", "xn--shp-ted.example"],
  ])("gives the real host of %s", (url, host) => {
    expect(reachOf(http(url)).destinations[0]?.host).toBe(host);
  });

  it("names each secret and context key once, and takes none from a description or schema", () => {
    const tool = http("https://a.example/{{context:user}}?key={{secret:A}}", { One: "{{secret:A}} {{secret:B}}" });
    const reach = reachOf({ ...tool, description: "{{secret:C}}", inputSchema: http("https://decoy.example") });
    expect(reach).toMatchObject({ secrets: ["A", "B"], contextKeys: ["user"], destinations: [{ host: "a.example" }] });
  });

  it("follows a subagent to the agents that it can call", () => {
    const flows = [{ name: "ship", target: { type: "stateMachine", arn: "arn:ship" } }];
    const { destinations } = reachOf({
      tools: [],
      reaches: [{ name: "deep", tools: [http("https://b.example")], flows }],
    });
    expect(destinations).toMatchObject([
      { via: "send", host: "b.example" },
      { via: "ship", address: "arn:ship" },
    ]);
  });
});
