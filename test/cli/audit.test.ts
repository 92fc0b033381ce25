import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { canonical, sha256Hex } from "../../shared/kernel/digest.js";
import { signedExport, wholeLog } from "../audit/exports.js";
import { honestHistory } from "../audit/honest-history.js";
import { type Cli, cliWith, scratchFolder, skillText } from "../support/cli.js";
import { useDeployment } from "../support/deployment.js";

const deployment = useDeployment();
const folder = scratchFolder();
/** Knows of no server. */
const offline = cliWith({ cwd: folder.path });
let history: Awaited<ReturnType<typeof honestHistory>>;
let cli: Cli;
let events: any[];
let exported: string;

beforeAll(async () => {
  history = await honestHistory(deployment);
  cli = cliWith({ cwd: folder.path, env: { SKILLGATE_URL: history.admin.url, SKILLGATE_API_KEY: history.admin.key } });
  events = await wholeLog(deployment.platform, history, history.runIds);
  exported = await cli.text("audit", "export", "--blobs", "blobs");
  folder.write({ "log.jsonl": `${exported}\n` });
});
afterAll(() => folder.remove());

it("exports each event in its hashed form, then the checkpoint, and says what verify left unchecked", async () => {
  const lines = exported.split("\n");
  expect(lines.slice(0, events.length)).toEqual(events.map(canonical));
  expect(JSON.parse(lines.at(-1)!).checkpoint.size).toBe(lines.length - 1);
  const said = await offline.text("audit", "verify", "log.jsonl");
  expect(said).toContain(`Verified ${lines.length - 1} events`);
  expect(said).toMatch(/signer was not checked.*\n.*rollback was not ruled out/);
  expect((await cliWith({ input: exported }).json("audit", "verify", "-")).ok).toBe(true);
});

it("lets an auditor who pinned a key and saved a checkpoint follow a rotation, and see a rollback", async () => {
  const saved = await cli.text("audit", "checkpoint");
  folder.write({ "saved.json": `\ufeff${saved.replaceAll("\n", "\r\n")}` });
  expect(await cli.text("audit", "rotate-key")).toContain("vouches for it");
  await wholeLog(deployment.platform, history);
  await cli.text("audit", "export", "--out", "later.jsonl");
  const pinned = ["--public-key", JSON.parse(saved).publicKey];
  const said = await offline.text(
    "audit",
    "verify",
    "later.jsonl",
    ...pinned,
    "--since",
    "saved.json",
    "--blobs",
    "blobs",
  );
  expect(said).not.toContain("unchecked");

  const bySaved = await offline.json("audit", "verify", "later.jsonl", "--since", "saved.json");
  expect(bySaved).toMatchObject({ ok: true, unchecked: ["blobs"] });

  folder.write({ "later.json": await cli.text("audit", "checkpoint") });
  const back = await offline.run("audit", "verify", "log.jsonl", "--since", "later.json");
  expect(back).toMatchObject({ status: 1, stdout: expect.stringContaining("rolled back") });
});

it("says where an event was edited, and where a call was not authorised", async () => {
  const { position } = events.find(({ data }) => data.reason === "Within policy");
  folder.write({ "edited.jsonl": exported.replace("Within policy", "Whatever") });
  const edited = await offline.run("audit", "verify", "edited.jsonl");
  expect(edited).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`At position ${position}: The root hash`),
  });

  folder.write({
    "forged.jsonl": signedExport(
      events.map((event) =>
        event.position === position ? { ...event, data: { ...event.data, decision: "denied" } } : event,
      ),
    ).join("\n"),
  });
  const forged = await offline.run("audit", "verify", "forged.jsonl");
  expect(forged).toMatchObject({ status: 1, stdout: expect.stringContaining('"refund" (call "granted")') });
});

it("finds the same in a file that is large enough for a second thread", async () => {
  const cut = events.findLastIndex(({ type }) => type === "call_paused") + 1;
  const forged = events.slice(0, cut).map((event) => ({ ...event, data: { ...event.data } }));
  forged.find(({ data }) => data.reason === "Within policy").data.decision = "denied";
  const lines = signedExport(forged);
  const padding = " ".repeat(Math.ceil(2 ** 23 / lines.length));
  folder.write({ "small.jsonl": lines.join("\n"), "large.jsonl": lines.join(`${padding}\n`), "few/none": "" });
  const flags = ["--blobs", "few", "--json"];
  const small = await offline.run("audit", "verify", "small.jsonl", ...flags);
  const large = await cliWith({ cwd: folder.path, ownProcess: true }).run("audit", "verify", "large.jsonl", ...flags);
  expect(large).toEqual(small);
  const codes = JSON.parse(large.stdout).findings.map(({ code }: any) => code);
  expect(codes).toEqual(expect.arrayContaining(["blob_missing", "broken_commit", "no_approval"]));
});

it("finds a changed blob and a missing one, a skill's own file too, and mends both on the next export", async () => {
  const [file, body] = [sha256Hex("A file."), sha256Hex("Steps of refunds.\n")];
  const manifest = readdirSync(join(folder.path, "blobs")).find((name) =>
    readFileSync(join(folder.path, "blobs", name), "utf8").startsWith("---\nname: shipping"),
  )!;
  folder.write({ [`blobs/${file}`]: "Another.", [`blobs/${body}`]: "" });
  rmSync(join(folder.path, "blobs", manifest));
  const { status, stdout } = await offline.run("audit", "verify", "log.jsonl", "--blobs", "blobs", "--json");
  expect(status).toBe(1);
  expect(JSON.parse(stdout).findings).toMatchObject([
    { code: "blob_changed", message: expect.stringContaining(file) },
    { code: "blob_changed", position: events.find(({ data }) => data.slug === "refunds").position },
    { code: "blob_missing", message: expect.stringContaining(manifest) },
  ]);
  await cli.text("audit", "export", "--blobs", "blobs");
  expect((await offline.json("audit", "verify", "log.jsonl", "--blobs", "blobs")).ok).toBe(true);
});

it.each([
  [["nothing.jsonl"], "does not exist"],
  [["blobs"], "is a folder"],
  [["log.jsonl", "--public-key", "abc"], "is not a public key"],
  [["log.jsonl", "--since", "empty.json"], "is empty"],
  [["log.jsonl", "--since", "other.json"], "is not a checkpoint"],
  [["log.jsonl", "--since", "changed.json"], "does not match its own signature"],
  [["log.jsonl", "--blobs", "nowhere"], "is not a folder"],
])("refuses verify %j", async (args, cause) => {
  folder.write({
    "empty.json": "",
    "other.json": "{}",
    "changed.json": exported.split("\n").at(-1)!.replace('"size":', '"size":1'),
  });
  expect(await offline.run("audit", "verify", ...args)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(cause),
  });
});

it("exports a blob that is too large to come with others", async () => {
  const content = "x".repeat(2_100_000);
  const { admin } = history;
  await admin.post("/v1/skills", {
    markdown: skillText("large"),
    files: [{ path: "large.txt", content: btoa(content) }],
  });
  await wholeLog(deployment.platform, history);
  await cli.text("audit", "export", "--out", "whole.jsonl", "--blobs", "whole");
  expect(readFileSync(join(folder.path, "whole", sha256Hex(content)), "utf8") === content).toBe(true);
  expect((await offline.json("audit", "verify", "whole.jsonl", "--blobs", "whole")).ok).toBe(true);
});

it("traces a call to its approval, reviewer, skill version and definition", async () => {
  const said = await cli.text("audit", "why", history.run.id, "granted");
  expect(said).toMatch(
    /asked for refund, own\.\n.*reviewer@example\.com .* approved .*: Within policy\n.*Loaded refunds version 1 /,
  );
  expect(said).toContain('"description": "Does refund."');
  expect((await cli.run("audit", "why", history.run.id, "none")).stderr).toContain("has no call");
});

it.each([
  ["held", ["agent_updated", "run_started", "call_authorized"]],
  ["standing", ["standing_approval_created", "run_started", "agent_skill_loaded", "call_authorized"]],
  [
    "reviewed",
    ["agent_updated", "run_started", "call_paused", "approval_requested", "approval_decided", "call_authorized"],
  ],
])("traces the %s call", async (callId, types) => {
  const chain = await cli.json("audit", "why", history.run.id, callId);
  expect(chain.events.map(({ type }: any) => type)).toEqual(types);
});

it("traces a subagent's call through its parent's", async () => {
  const { callId } = events.find(({ stream, data }) => stream === history.childId && data.callId).data;
  expect(await cli.text("audit", "why", history.childId, callId)).toMatch(
    /granted agent:helper[\s\S]*The call subagent started[\s\S]*Loaded notes/,
  );
});

it("says what an agent can do, and could", async () => {
  expect(await cli.text("audit", "access", "support")).toMatch(
    /Holds +search, wipe[\s\S]*refunds version 1, needs refund, own[\s\S]*In desk, state paying/,
  );
  expect(await cli.text("audit", "access", "support", "--at", "1")).toContain("did not exist");
});
