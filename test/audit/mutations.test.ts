import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { blobsNamedIn } from "../../shared/audit/blobs.js";
import { Replay } from "../../shared/audit/replay.js";
import { newestSchemas } from "../../shared/events/types.js";
import { changeSettings } from "../../shared/features/identity/workspace.js";
import { blobKey } from "../../shared/store/layout.js";
import { Workspace } from "../../shared/store/workspace.js";
import { openReleasedFolder } from "../events/released.js";
import { useDeployment } from "../support/deployment.js";
import { newTeam } from "../support/team.js";
import { logOfEveryEvent } from "./every-event.js";
import { signedExport, verify, wholeLog } from "./exports.js";
import { type Mutation, mutationsOf } from "./mutations.js";
import { UNCATCHABLE } from "./uncatchable.js";

// For each type of event, every mutation must be caught unless uncatchable.ts says why it cannot be.
// MUTATION_SEED picks other events. MUTATION_SIGN_ALL=1 signs every forgery, which takes a minute.

const deployment = useDeployment();
const seed = Number(process.env.MUTATION_SEED ?? 14);
let honest: any[];

const catalogFirst = (log: any[]) =>
  log.toSorted((one, other) => Number(other.stream === "catalog") - Number(one.stream === "catalog"));

beforeAll(async () => {
  honest = await logOfEveryEvent(deployment);
}, 120_000);

/** Only a log that an older release began has a raise of the edition. */
async function upgradedLog() {
  const folder = openReleasedFolder();
  await folder.admin.post("/v1/agents", { name: "late" });
  return wholeLog(folder.platform, folder);
}

/** The rules alone, which is several times quicker than signing the log and verifying the file. */
function breaksRules(log: any[]) {
  const replay = new Replay();
  return log.some((event) => replay.judgeFollower(event) ?? replay.next(event)) || !!replay.judgeFollower();
}

/** To save time, a run's event is forged in a log with no other runs than its parent's or its subagent's. */
function partFor(event: any, log: any[]) {
  if (event.stream === "catalog") return log;
  const starts = log.filter(({ type, data }) => type === "run_started" && data.parent);
  const family = starts
    .map(({ stream, data }) => [stream, data.parent.runId])
    .find((ids) => ids.includes(event.stream));
  const kept = ["catalog", event.stream, ...(family ?? [])];
  return log.filter(({ stream }) => kept.includes(stream));
}

const failsSigned = (log: any[]) => verify(signedExport(log)).findings.length > 0;

it("finds nothing wrong with the honest log, however early or late its runs are relayed", () => {
  // Each run event as early as it can be: just after the catalog version that it names.
  const runsFirst = honest.toSorted((one, other) => one.catalogVersion - other.catalogVersion);
  for (const log of [honest, catalogFirst(honest), runsFirst]) expect(verify(signedExport(log)).findings).toEqual([]);
});

it("has a blob for every digest that `check` and an export take for one", async () => {
  for (const event of honest) {
    for (const { name } of blobsNamedIn(JSON.stringify(event))) {
      const size = await deployment.platform.blobs.size(blobKey(event.workspaceId, `sha256:${name}`));
      expect(size, `A blob of ${event.type}`).toBeDefined();
    }
  }
});

it("finds nothing wrong with a request whose key was revoked while it ran, for 15 minutes", async () => {
  const team = await newTeam(deployment.operator);
  const { id: keyId } = await team.admin.post("/v1/keys", { name: "leaver", scopes: ["ADMIN"] });
  const request = await Workspace.open(deployment.platform, team.workspaceId);
  await team.admin.ok("DELETE", `/v1/keys/${keyId}`);
  async function findingsAfter(minutes: number, autoPublish: boolean) {
    deployment.advance(minutes * 60_000);
    await request.changeCatalog({ actor: { type: "key", keyId } }, (now) => changeSettings(now, { autoPublish }));
    return verify(signedExport(await wholeLog(deployment.platform, team))).findings;
  }
  expect(await findingsAfter(14, true)).toEqual([]);
  expect(await findingsAfter(2, false)).toMatchObject([{ code: "missing_scope" }]);
});

it.each(Object.keys(newestSchemas))("catches every forgery of %s that can be caught", async (type) => {
  const log = catalogFirst(type === "rules_edition_raised" ? await upgradedLog() : honest);
  const all = log.filter((event) => event.type === type);
  expect(all.length, "Add a request that records this type to every-event.ts").toBeGreaterThan(0);
  const [events] = fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), { seed, numRuns: 1 });
  // What always breaks a rule is tried on one event of each shape. The seed picks which.
  const kindOf = ({ actor, data }: any) =>
    JSON.stringify([Object.keys(actor), Object.keys(data), data.status, data.decision, data.outcome]);
  const sample = new Set(new Map(events!.map((event) => [kindOf(event), event])).values());
  const excuses = UNCATCHABLE.filter(({ types }) => types.includes(type));
  const byName = new Map<string, Mutation[]>();
  for (const event of events!) {
    const skipped = excuses.flatMap(({ when, mutations }) => (when?.(event) ? mutations : []));
    for (const mutation of mutationsOf(partFor(event, log), event).filter(({ name }) => !skipped.includes(name))) {
      if (mutation.always && !sample.has(event)) continue;
      byName.set(mutation.name, [...(byName.get(mutation.name) ?? []), mutation]);
    }
  }

  let lastCaught: any[] = [];
  const isCaught = ({ forge }: Mutation) => {
    const forged = forge();
    const caught = process.env.MUTATION_SIGN_ALL ? failsSigned(forged) : breaksRules(forged);
    if (caught) lastCaught = forged;
    return caught;
  };
  const missed = [...byName].filter(([, cases]) => !(cases[0]!.always ? cases.every(isCaught) : cases.some(isCaught)));
  const excused = excuses.flatMap(({ when, mutations }) => (when ? [] : mutations));
  // Equal, so an excuse that is not needed fails too.
  expect(missed.map(([name]) => name).sort()).toEqual(excused.sort());
  expect(failsSigned(lastCaught)).toBe(true);
});
