import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { newestSchemas } from "../../shared/events/types.js";
import { causeEveryEvent } from "../audit/every-event.js";
import type { Api } from "../support/api.js";
import { cliWith, scratchFolder } from "../support/cli.js";
import { deploy } from "../support/deployment.js";
import { startEndpoint } from "../support/endpoint.js";
import { type Furnished, furnish, operationsOf, pathFor } from "../support/furnished.js";
import { startIdentityProvider } from "../support/identity-provider.js";
import { startServer } from "../support/server.js";
import { manifest, teamIn } from "../support/team.js";
import { RELEASED } from "./surface.js";

/**
 * Fills a data folder, puts backups and an audit export in it, and returns what its server answered. Two workspaces are
 * recorded: "furnished" has something for every route to show, and "history" has every type of event.
 */
export async function recordFolder(dataDir: string) {
  // Only a log that an older release began has a raise of the edition, so this starts from the first release's folder.
  cpSync(join(RELEASED, "format-1"), dataDir, { recursive: true });
  const { at, ours, runIds } = await fill(dataDir);

  // The answers come from a new start with the clock stopped, as they will in the tests.
  const server = await startServer({ dataDir, now: () => at });
  try {
    await sleep(3000);
    const [furnished, history] = [server.admin.as(ours.team.admin.key), server.admin];
    const recorded = {
      at,
      origin: server.url,
      key: furnished.key,
      sessionKey: ours.sessionKey,
      ids: ours.ids,
      grantedRun: ours.grantedRun,
      answers: await answersTo(furnished, await furnishedPaths(furnished, ours)),
      history: { key: history.key, answers: await answersTo(history, historyPaths(runIds)) },
    };
    await runAs(furnished, "backup", join(dataDir, "furnished.jsonl"));
    await runAs(history, "backup", join(dataDir, "history.jsonl"));
    writeFileSync(join(dataDir, "audit.jsonl"), await runAs(history, "audit", "export"));
    for (const file of ["history.jsonl", "audit.jsonl"]) requireEveryType(join(dataDir, file));
    return recorded;
  } finally {
    await server.close();
  }
}

async function fill(dataDir: string) {
  const receiver = await startEndpoint(undefined, () => {});
  const deployment = await deploy(dataDir);
  const { operator, platform } = deployment;
  platform.config.environment = {};
  try {
    // First, because it moves the clock, which would end the other workspace's approvals.
    const runIds = await causeEveryEvent(deployment, await teamIn("ws_default", operator));
    const ours = await addToFurnished(await furnish(operator, receiver.url));
    await sleep(3000);
    return { at: platform.now(), ours, runIds };
  } finally {
    await deployment.close();
    await receiver.close();
  }
}

/** Adds a binary file, a synced version that was withdrawn, a payload too large for its commit, and an erased one. */
async function addToFurnished(ours: Furnished) {
  const { team } = ours;
  const { admin } = team;
  const files = [{ path: "run.sh", executable: true, content: btoa("echo \xff") }];
  const markdown = manifest("tone", undefined, { body: "Second. 库存" });
  await admin.ok("PUT", "/v1/skills/tone", { markdown, files, publish: true });
  const { id: skillId, slug, digest } = await team.skill("retired");
  const skills = [{ skillId, slug, version: 1, digest }];
  await admin.ok("PUT", `/v1/installs/${ours.ids.installs}`, { agentId: team.agent.id, skills });
  await admin.post("/v1/skills/retired/versions/1/withdraw");
  await admin.post("/v1/flows/ship/publish");
  const granted = await team.run({ subject: "kept", context: { order: 1 } });
  const erased = await team.run({ subject: "gone" });
  await team.approve(await granted.call("skill:refunds"));
  await granted.next();
  await granted.call("refund", { order: 1 }, "pay");
  await team.runner.post(`${granted.path}/calls/pay/result`, { output: { receipt: "x".repeat(33_000) } });
  await admin.post("/v1/erasures", { runId: erased.id });
  await admin.get("/v1/audit/checkpoint");
  return { ...ours, grantedRun: granted.id, erasedRun: erased.id, sessionKey: await openSession(admin) };
}

/** `furnish` has ended its own session, by giving the provider another issuer. */
async function openSession(admin: Api) {
  const idp = await startIdentityProvider();
  try {
    await admin.ok("PATCH", "/v1/identity-providers/corp", { issuer: idp.issuer });
    return (await idp.person(admin, "colleague", ["staff"])).key;
  } finally {
    await idp.close();
  }
}

/** Every read of the API that needs no query, and some that do. */
async function furnishedPaths(admin: Api, ours: Awaited<ReturnType<typeof addToFurnished>>) {
  const { ids, grantedRun, erasedRun } = ours;
  const reads = operationsOf(await admin.get("/v1/openapi.json")).filter(
    ({ method, keyed, query, path }) =>
      method === "GET" &&
      keyed &&
      !query.some(({ required }) => required) &&
      !/^\/v1\/(backup|events|audit\/leaves|workspaces)/.test(path),
  );
  return [
    ...reads.map((read) => pathFor(read, ours).replace(/\/access$/, "/access?at=25")),
    "/v1/events?limit=20",
    "/v1/audit/leaves?to=2",
    "/v1/skills/tone/versions/2/files/run.sh",
    "/v1/skills/retired/versions",
    "/v1/installs?withdrawn=true",
    "/v1/audit/proofs/inclusion?position=3",
    `/v1/names?ids=${ids.people},${ids.keys}`,
    `/v1/shared/${ids.shared}/.well-known/agent-skills/index.json`,
    `/v1/runs/${grantedRun}`,
    `/v1/runs/${grantedRun}/events`,
    `/v1/runs/${erasedRun}`,
  ];
}

/** What its events add up to. The events themselves are in the audit export. */
function historyPaths(runIds: string[]) {
  const lists = ["runs", "approvals", "standing-approvals", "skill-proposals", "skills", "skills/bindings", "agents"];
  const shortLists = ["tools", "flows", "policies", "people", "keys", "secrets", "shares", "subscriptions"];
  return [
    ...[...lists, ...shortLists].map((list) => `/v1/${list}?limit=200`),
    ...["skills", "integrations", "context-graphs", "services"].map((list) => `/v1/ws_default/${list}`),
    ...runIds.map((id) => `/v1/runs/${id}`),
    "/v1/skills/vetted/versions",
    "/v1/settings",
    "/v1/usage?by=version",
    "/v1/audit/checkpoint",
  ];
}

async function answersTo(admin: Api, paths: string[]) {
  return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await admin.get(path)])));
}

/** In an empty folder and by URL, so that a backup does not name the path of a key file. */
async function runAs({ url, key }: Api, ...args: string[]) {
  const folder = scratchFolder();
  const cli = cliWith({ cwd: folder.path, env: { SKILLGATE_URL: url, SKILLGATE_API_KEY: key } });
  return `${await cli.text(...args).finally(folder.remove)}\n`;
}

function requireEveryType(file: string) {
  const lines = readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const types = new Set(lines.flatMap((line) => line.commit?.events ?? line).map(({ type }) => type));
  const missing = Object.keys(newestSchemas).filter((type) => !types.has(type));
  if (missing.length > 0) throw new Error(`Add requests that record ${missing.join(", ")} to every-event.ts.`);
}
