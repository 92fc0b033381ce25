import { createHash, createPublicKey, verify as verifySignature } from "node:crypto";
import { expect, it, vi } from "vitest";
import { Skillgate } from "../../sdk/client.js";
import { canonical } from "../../shared/kernel/digest.js";
import { descendsFrom, isSigned } from "../../shared/ledger/checkpoint.js";
import { signingSecretPath } from "../../shared/store/layout.js";
import { verify, wholeLog } from "../audit/exports.js";
import { honestHistory } from "../audit/honest-history.js";
import { useDeployment } from "../support/deployment.js";
import { isConsistent, isIncluded } from "../support/proof-checks.js";
import { EVENTUALLY, newTeam } from "../support/team.js";
import { treeHash } from "../support/tree-hash.js";

const deployment = useDeployment();
const CHECKPOINT = "/v1/audit/checkpoint";
const ROTATE = "/v1/audit/rotate-key";

it("signs the tree of the events as a C2SP checkpoint, and adds no event by it", async () => {
  const team = await newTeam(deployment.operator);
  const events = await wholeLog(deployment.platform, team);
  const { size, rootHash, publicKey, note } = await team.admin.get(CHECKPOINT);
  expect([size, rootHash]).toEqual([events.length, treeHash(events.map(canonical)).toString("base64")]);

  const [, name, id, encoded] = /^([^+]+)\+([0-9a-f]{8})\+(.+)$/.exec(publicKey)!;
  const typed = Buffer.from(encoded!, "base64");
  expect([typed[0], id]).toEqual([1, createHash("sha256").update(`${name}\n`).update(typed).digest("hex").slice(0, 8)]);
  const text = `${name}\n${size}\n${rootHash}\n`;
  const signature = Buffer.from(note.split(" ").at(-1), "base64");
  expect(note).toBe(`${text}\n— ${name} ${signature.toString("base64")}\n`);
  expect(signature.toString("hex", 0, 4)).toBe(id);
  const key = createPublicKey({
    format: "jwk",
    key: { kty: "OKP", crv: "Ed25519", x: typed.toString("base64url", 1) },
  });
  expect(verifySignature(null, Buffer.from(text), key, signature.subarray(4))).toBe(true);
  expect(await wholeLog(deployment.platform, team)).toEqual(events);
});

it("serves any stretch of the log as it was hashed", async () => {
  const team = await newTeam(deployment.operator);
  await wholeLog(deployment.platform, team);
  await team.tool("size", { description: "Größe\n\u2028" });
  await team.skill("guide");
  const lines = (await wholeLog(deployment.platform, team)).map((event) => `${canonical(event)}\n`);
  const { audit } = new Skillgate({ url: team.admin.url, key: team.admin.key });
  const read = async (query: object) => Buffer.from(await audit.leaves(query)).toString();
  expect(await read({})).toBe(lines.join(""));
  for (const after of [0, 1, 5, lines.length, 999]) {
    for (const to of [1, 2, 6, 999]) expect(await read({ after, to })).toBe(lines.slice(after, to).join(""));
  }
});

it("serves many blobs at once, but none of another workspace", async () => {
  const [ours, theirs] = [await newTeam(deployment.operator), await newTeam(deployment.operator)];
  const [own, other] = [await ours.skill("ours"), await theirs.skill("theirs")];
  const { audit } = new Skillgate({ url: ours.admin.url, key: ours.admin.key });
  const base64 = Buffer.from(await ours.admin.get(`/v1/blobs/${own.digest}`)).toString("base64");
  expect(await audit.blobs([other.digest, own.digest])).toEqual({ data: [{ digest: own.digest, base64 }] });
  expect((await audit.blobs(Array(100).fill(own.digest))).data).toHaveLength(100);
  for (const digests of [[], ["../x"], Array(101).fill(own.digest)]) {
    await expect(audit.blobs(digests)).rejects.toMatchObject({ status: 400 });
  }
});

it("agrees on one key among racing first reads, and on another for each workspace", async () => {
  const teams = [await newTeam(deployment.operator), await newTeam(deployment.operator)];
  const reads = await Promise.all(Array.from({ length: 12 }, (_, index) => teams[index % 2]!.admin.get(CHECKPOINT)));
  expect(new Set(reads.map(({ publicKey }) => publicKey)).size).toBe(2);
  expect(reads.every(isSigned)).toBe(true);
});

it("proves inclusion and consistency against its checkpoints", async () => {
  const team = await newTeam(deployment.operator);
  await wholeLog(deployment.platform, team);
  const before = await team.admin.get(CHECKPOINT);
  for (const name of ["a", "b", "c", "d"]) await team.skill(name);
  const events = await wholeLog(deployment.platform, team);
  const now = await team.admin.get(CHECKPOINT);

  for (const [position, { size, rootHash }] of [
    [1, now],
    [7, now],
    [now.size, now],
    [2, before],
  ]) {
    const { hashes } = await team.admin.get(`/v1/audit/proofs/inclusion?position=${position}&size=${size}`);
    const leaf = treeHash([canonical(events[position - 1])]).toString("base64");
    expect(isIncluded(leaf, position - 1, size, hashes, rootHash)).toBe(true);
  }
  const { hashes, to } = await team.admin.get(`/v1/audit/proofs/consistency?from=${before.size}`);
  expect(isConsistent(before.size, to, hashes, before.rootHash, now.rootHash)).toBe(true);

  for (const query of [
    "inclusion",
    "inclusion?position=0",
    "inclusion?position=999",
    "inclusion?position=3&size=2",
    "consistency?from=1&to=999",
    "consistency?from=x",
  ]) {
    expect((await team.admin.send("GET", `/v1/audit/proofs/${query}`)).status, query).toBe(400);
  }
});

it("rotates in one line of keys when rotations race, logs who did it, and destroys the old key", async () => {
  const team = await newTeam(deployment.operator);
  const first = await team.admin.get(CHECKPOINT);
  const answers = await Promise.all(
    [ROTATE, ROTATE, ROTATE].map((path) => team.admin.post(path)).concat(team.admin.get(CHECKPOINT)),
  );
  const events = await wholeLog(deployment.platform, team);
  const now = await team.admin.get(CHECKPOINT);

  expect(
    [first, ...answers, now].every((checkpoint) => isSigned(checkpoint) && descendsFrom(now, checkpoint.publicKey)),
  ).toBe(true);
  expect(descendsFrom(first, now.publicKey)).toBe(false);
  expect(events.slice(-3)).toMatchObject(
    now.rotations.map((data: object) => ({ type: "signing_key_rotated", data, actor: { type: "key" } })),
  );
  for (const { previousKey } of now.rotations) {
    expect(await deployment.platform.secrets.get(signingSecretPath(team.workspaceId, previousKey))).toBeUndefined();
  }
});

it("rotates once for one Idempotency-Key", async () => {
  const { admin } = await newTeam(deployment.operator);
  for (const _ of [1, 2])
    expect((await admin.send("POST", ROTATE, {}, { "idempotency-key": "once" })).status).toBe(200);
  expect((await admin.get(CHECKPOINT)).rotations).toHaveLength(1);
});

it("says when the private key is lost, and goes on with a key that nobody vouches for", async () => {
  const { admin, workspaceId } = await newTeam(deployment.operator);
  const { publicKey } = await admin.get(CHECKPOINT);
  await deployment.platform.secrets.delete(signingSecretPath(workspaceId, publicKey));
  expect((await admin.send("GET", CHECKPOINT)).body).toMatchObject({ status: 409, code: "signing_key_lost" });
  const fresh = await admin.post(ROTATE);
  expect([isSigned(fresh), descendsFrom(fresh, publicKey)]).toEqual([true, false]);
});

it("keeps reading for auditors and rotating for admins", async () => {
  const team = await newTeam(deployment.operator);
  for (const path of [
    CHECKPOINT,
    "/v1/audit/proofs/inclusion?position=1",
    "/v1/audit/proofs/consistency?from=1",
    "/v1/agents/support/access",
  ]) {
    expect((await team.runner.send("GET", path)).status).toBe(403);
  }
  expect((await (await team.keyWith(["AUDIT:READ"])).send("POST", ROTATE)).status).toBe(403);
});

it("writes a log that verifies, in the order that its own relay gave it", async () => {
  const history = await honestHistory(deployment);
  await wholeLog(deployment.platform, history, history.runIds);
  await vi.waitFor(async () => {
    const events = await wholeLog(deployment.platform, history);
    const checkpoint = await history.admin.get(CHECKPOINT);
    const report = verify(
      [...events, { checkpoint }].map((line) => JSON.stringify(line)),
      checkpoint,
    );
    expect(report).toMatchObject({ events: events.length, findings: [] });
  }, EVENTUALLY);
});
