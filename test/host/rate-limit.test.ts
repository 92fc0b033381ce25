import { expect, it, onTestFinished } from "vitest";
import { startServer } from "../support/server.js";

it("a key over its rate gets 429 with Retry-After, which holds up no other key and passes with time", async () => {
  let now = Date.now();
  const { admin, close } = await startServer({ rateLimit: 3, now: () => now });
  onTestFinished(close);
  const other = admin.as((await admin.post("/v1/keys", { name: "other", scopes: ["SKILLS:READ"] })).key);
  const answers = await Promise.all([1, 2, 3, 4].map(() => other.send("GET", "/v1/skills")));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 429]);
  expect(answers.find(({ status }) => status === 429)!.headers.get("retry-after")).toBe("1");
  expect((await admin.send("GET", "/v1/skills")).status).toBe(200);
  now += 1000;
  expect((await other.send("GET", "/v1/skills")).status).toBe(200);
});
