import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { openEmbeddedPlatform } from "../../shared/platform/embedded/platform.js";
import { cliWith, scratchFolder } from "../support/cli.js";
import { filesHolding } from "../support/folder-search.js";
import { scriptModel } from "../support/models.js";
import { startServer, temporaryFolder } from "../support/server.js";
import { EVENTUALLY } from "../support/team.js";

it("takes the text out of every file of a running server, whose log still verifies", async () => {
  const [server, scratch] = [await startServer({ allowedHosts: ["127.0.0.1"] }), scratchFolder()];
  onTestFinished(() => server.close().then(scratch.remove));
  const { admin, dataDir } = server;
  const cli = cliWith({ env: { SKILLGATE_DATA: dataDir } });
  await scriptModel(server, "PRIVATE-answer");
  const tool = await admin.post("/v1/tools", { name: "note", description: "Notes.", type: "client" });
  await admin.post("/v1/agents", { name: "support", toolIds: [tool.id] });
  const post = async (path: string, body: object) =>
    (await admin.send("POST", path, body, { "idempotency-key": path })).body;
  const { id } = await post("/v1/runs", {
    agentId: "support",
    subject: "PRIVATE-subject",
    externalId: "PRIVATE-chat",
    context: { name: "PRIVATE-context" },
  });
  await post(`/v1/runs/${id}/calls`, { callId: "c", name: "note", arguments: { text: "PRIVATE-large ".repeat(9000) } });
  await post(`/v1/runs/${id}/calls/c/result`, { output: "PRIVATE-output" });
  await post(`/v1/runs/${id}/messages`, { text: "PRIVATE-message ".repeat(1500) });
  await admin.post("/v1/runs", { agentId: "support", subject: "KEPT-subject" });
  for (const kind of ["subject", "chat", "context", "large", "output", "message", "answer"])
    expect(filesHolding(dataDir, `PRIVATE-${kind}`), kind).not.toEqual([]);

  expect((await cli.run("erase")).stderr).toContain("either --subject or --run");
  expect(await cli.text("erase", "--subject", "PRIVATE-subject")).toContain("Erased 1 run.");
  expect(filesHolding(dataDir, "PRIVATE")).toEqual([]);
  expect(filesHolding(dataDir, "KEPT-subject")).not.toEqual([]);

  await expect.poll(async () => (await admin.get("/v1/events?type=run_erased")).data.length, EVENTUALLY).toBe(1);
  scratch.write({ "log.jsonl": await cli.text("audit", "export") });
  expect((await cli.run("audit", "verify", join(scratch.path, "log.jsonl"))).status).toBe(0);
});

// With the text in the rows themselves, a few copies of these outlive their erasure in pages that were rebalanced.
it("leaves no copy behind where rows have moved between pages", async () => {
  const folder = temporaryFolder();
  const { items, blobs, close } = openEmbeddedPlatform(folder, { allowedHosts: [] });
  onTestFinished(() => {
    close();
    rmSync(folder, { recursive: true });
  });
  const rows = fc
    .sample(fc.integer({ min: 0, max: 1500 }), { seed: 1, numRuns: 6000, unbiased: true })
    .map((size, index) => ({
      commit: { partition: "commits", sort: `${index}`, value: "v".repeat(300) },
      other: { partition: "others", sort: `${index}`, value: "o".repeat(size) },
      text: `PRIVATE${"x".repeat(size % 400)}`,
    }));
  await Promise.all(
    rows.flatMap(({ commit, other, text }) => [
      items.putIfAbsent({ ...commit, aside: text }),
      items.putIfAbsent({ ...commit, aside: "PRIVATE, and too late" }),
      items.putIfAbsent(other),
      blobs.put(`payloads/${commit.sort}`, Buffer.from(text)),
    ]),
  );
  rows.sort((one, two) => one.other.value.length - two.other.value.length);
  await Promise.all(rows.map(({ other }) => items.delete(other)));
  expect(await Promise.all(rows.map(async ({ commit }) => (await items.get(commit))?.aside))).toEqual(
    rows.map(({ text }) => text),
  );
  await Promise.all(
    rows.flatMap(({ commit }) => [items.putIfHigher({ ...commit, rank: 1 }), blobs.delete(`payloads/${commit.sort}`)]),
  );
  await items.scrub();
  expect(filesHolding(folder, "PRIVATE")).toEqual([]);
});
