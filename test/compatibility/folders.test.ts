import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { Api } from "../support/api.js";
import { cliWith } from "../support/cli.js";
import { startEndpoint } from "../support/endpoint.js";
import { startServer, temporaryFolder } from "../support/server.js";
import { Driver, EVENTUALLY } from "../support/team.js";
import { RELEASED } from "./surface.js";

// record-folder.ts says what these folders hold. The first release's has only the furnished workspace, and no backups
// or export. The keys in them were made for them, and open nothing else.
const formats = readdirSync(RELEASED).filter((name) => name.startsWith("format-"));

/** A backup leaves out who has synced what. */
const NOT_IN_A_BACKUP = /^\/v1\/installs/;

function newFolder() {
  const folder = temporaryFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

describe.each(formats)("%s", (format) => {
  const released = (name = "") => join(RELEASED, format, name);
  const text = readFileSync(released("expected.json"), "utf8");
  const { at, origin, history } = JSON.parse(text);

  async function expectAllKept(dataDir: string, leftOut?: RegExp) {
    expect(await cliWith().json("check", "--data", dataDir)).toMatchObject({ ok: true });

    // The clock stands at the time of the recording, so that nothing has expired. The recorded subscription is paused.
    const server = await startServer({ dataDir, allowedHosts: ["127.0.0.1"], now: () => at });
    onTestFinished(server.close);
    const furnished = JSON.parse(text.replaceAll(origin, server.url));
    const admin = server.admin.as(furnished.key);
    expect(Object.keys(furnished.answers).length).toBeGreaterThan(40);
    await expectAnswers(admin, furnished.answers, leftOut);
    if (furnished.sessionKey) {
      expect(await admin.as(furnished.sessionKey).get("/v1/me")).toMatchObject({
        person: { email: "colleague@example.com", groups: ["staff"] },
      });
    }
    await goOn(admin, furnished);
    await expectLogToContinue(admin, furnished.answers);

    if (!history) return;
    const historian = admin.as(history.key);
    await expectAnswers(historian, furnished.history.answers);
    await historian.post("/v1/agents", { name: "late" });
    await expectLogToContinue(historian, history.answers);
  }

  it("opens whole, and goes on from where it was", async () => {
    const dataDir = newFolder();
    cpSync(released(), dataDir, { recursive: true });
    await expectAllKept(dataDir);
  });

  if (!existsSync(released("history.jsonl"))) return;

  it("is restored whole from its backups, and goes on from where it was", async () => {
    const dataDir = newFolder();
    for (const backup of ["history.jsonl", "furnished.jsonl"]) {
      await cliWith().text("restore", released(backup), "--data", dataDir, "--secrets-key", released("secrets.key"));
    }
    await expectAllKept(dataDir, NOT_IN_A_BACKUP);
  });

  it("has an audit export that still verifies", async () => {
    const { publicKey, size } = history.answers["/v1/audit/checkpoint"];
    const report = await cliWith().json("audit", "verify", released("audit.jsonl"), "--public-key", publicKey);
    expect(report).toMatchObject({ events: size, findings: [] });
  });
});

async function expectAnswers(admin: Api, answers: Record<string, any>, leftOut?: RegExp) {
  for (const [path, answer] of Object.entries(answers).filter(([path]) => !leftOut?.test(path))) {
    // A list that was added since is 503 until it has been made from the log.
    const now = await vi.waitFor(() => admin.get(path), EVENTUALLY);
    expect(JSON.parse(JSON.stringify(now)), path).toMatchObject(answer);
  }
}

async function goOn(admin: Api, { ids, grantedRun }: any) {
  for (const { slug, version } of (await admin.get("/v1/skills")).data) {
    expect(await admin.get(`/v1/skills/${slug}/versions/${version}/inspection?against=1`)).toMatchObject({
      against: 1,
      findings: [],
    });
  }

  await admin.post(`/v1/approvals/${ids.approvals}/approve`);
  expect((await new Driver(admin, ids.runs).read("load")).status).toBe("completed");
  await admin.post(`/v1/skill-proposals/${ids["skill-proposals"]}/approve`);
  expect(await admin.get("/v1/skills/idea")).toMatchObject({ status: "published" });
  const granted = new Driver(admin, grantedRun);
  expect((await granted.call("refund", {}, "again")).status).toBe("authorized");

  const shop = await startEndpoint();
  await admin.post("/v1/tools", {
    name: "pay",
    description: "Pays",
    type: "http",
    http: { method: "GET", url: `${shop.url}/?key={{secret:TOKEN}}` },
  });
  await admin.ok("PATCH", "/v1/agents/support", { toolIds: ["pay"] });
  await granted.call("pay", {}, "with-secret");
  expect(shop.received[0]!.url).toBe("/?key=value");
}

/** It follows the rules, has its files, is signed by the same key, and begins with the very events that were recorded. */
async function expectLogToContinue({ url, key }: Api, answers: Record<string, any>) {
  const cwd = newFolder();
  const cli = cliWith({ cwd, env: { SKILLGATE_URL: url, SKILLGATE_API_KEY: key } });
  await cli.text("audit", "export", "--out", "log.jsonl", "--blobs", "blobs");
  writeFileSync(join(cwd, "then.json"), JSON.stringify(answers["/v1/audit/checkpoint"]));
  const trusted = ["--public-key", answers["/v1/audit/checkpoint"].publicKey, "--since", "then.json"];
  const report = await cli.json("audit", "verify", "log.jsonl", ...trusted, "--blobs", "blobs");
  expect(report).toMatchObject({ findings: [] });
}
