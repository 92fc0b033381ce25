import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { Locator } from "../../shared/audit/locator.js";
import { signCheckpoint, signHandover } from "../../shared/ledger/checkpoint.js";
import { appendLeaves, EMPTY_TREE, leafHash } from "../../shared/ledger/merkle.js";
import { directOperator, memoryPlatform } from "../support/memory.js";
import { manifest, newTeam } from "../support/team.js";
import { newSigner, SIGNER, signedExport, verify, wholeLog } from "./exports.js";

let events: any[];
let lines: string[];
const checkpointOf = (file: string[]) => JSON.parse(file.at(-1)!).checkpoint;
const codes = (...input: Parameters<typeof verify>) => verify(...input).findings.map(({ code }) => code);

beforeAll(async () => {
  const { platform } = memoryPlatform();
  const team = await newTeam(await directOperator(platform));
  await team.tool("refund");
  const markdown = manifest("refunds", { toolIds: ["refund"] }).replace("Load for", "Für 😀 \ufffd");
  await team.skill("refunds", undefined, { markdown });
  const run = await team.run();
  await team.approve(await run.call("skill:refunds"), { reason: 'a\u2028b\u001f "digest"' });
  await run.next();
  await run.call("refund");
  events = await wholeLog(platform, team, [run.id]);
  lines = signedExport(events);
});

describe("a changed export", () => {
  it("never verifies with one bit flipped, and an event's flip is laid to that event", () => {
    const file = Buffer.from(lines.join("\n"));
    const lastLine = file.lastIndexOf("\n") + 1;
    const anywhere = fc.oneof(fc.nat(file.length - 1), fc.integer({ min: lastLine, max: file.length - 1 }));
    const property = fc.property(fc.noBias(anywhere), fc.nat(7), (index, bit) => {
      const flipped = Buffer.from(file);
      flipped[index]! ^= 1 << bit;
      const [found] = verify(flipped).findings;
      // \u001f and \u001F are the same text.
      const isSameJson = file.toString("latin1", index - 5, index + 1) === "\\u001f" && bit === 5;
      expect(found === undefined).toBe(isSameJson);
      const line = file.toString("latin1", 0, index).split("\n").length;
      if (found && index < lastLine) expect(found.line ?? found.position).toBe(line);
    });
    fc.assert(property, { seed: 8785, numRuns: 1500 });
  });

  it("never verifies when cut short", () => {
    const file = Buffer.from(lines.join("\n"));
    const property = fc.property(fc.nat(file.length - 1), (length) => codes(file.subarray(0, length)).length > 0);
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it.each<[string, () => string[], object]>([
    ["an edit", () => lines.with(4, lines[4]!.replace("refund", "refunb")), { code: "edited", position: 5 }],
    ["a dropped event", () => lines.toSpliced(4, 1), { code: "dropped", position: 5, line: 5 }],
    ["a swap", () => lines.with(4, lines[5]!).with(5, lines[4]!), { code: "reordered", position: 5, line: 5 }],
    ["a repeat", () => lines.toSpliced(4, 0, lines[3]!), { code: "reordered", line: 5 }],
    ["no checkpoint", () => lines.slice(0, -1), { code: "truncated" }],
    ["an empty file", () => [], { code: "truncated" }],
    ["the last events gone", () => lines.toSpliced(10, events.length - 10), { code: "truncated", position: 11 }],
    ["an event after the checkpoint", () => [...lines, lines[0]!], { code: "unsigned_events" }],
    [
      "an added event",
      () => [...signedExport([...events, events.at(-1)]).slice(0, -1), lines.at(-1)!],
      { code: "unsigned_events" },
    ],
    [
      "a key given twice",
      () => lines.with(4, lines[4]!.replace("{", '{"type":"key_revoked",')),
      { code: "unreadable", line: 5 },
    ],
    ["a line that is no event", () => lines.with(4, "[]"), { code: "unreadable", line: 5 }],
    [
      "a new root with the old note",
      () =>
        signedExport(events.slice(0, 9)).with(
          -1,
          JSON.stringify({
            checkpoint: { ...checkpointOf(signedExport(events.slice(0, 9))), note: checkpointOf(lines).note },
          }),
        ),
      { code: "bad_signature" },
    ],
  ])("names %s", (_, change, expected) => {
    expect(verify(change()).findings[0]).toMatchObject(expected);
  });

  it("catches an edit without the locator too", () => {
    const bare = lines.with(-1, JSON.stringify({ checkpoint: checkpointOf(lines) }));
    expect(codes(bare)).toEqual([]);
    expect(codes(bare.with(4, lines[4]!.replace("refund", "refunb")))[0]).toBe("edited");
  });

  it("finds one edit exactly in a long log, and the stretch that holds several", () => {
    const locatorOf = (...edited: number[]) => {
      const locator = new Locator();
      for (let at = 1; at <= 5000; at++) locator.add(leafHash(edited.includes(at) ? "edited" : String(at)));
      return locator;
    };
    const { sums } = locatorOf();
    expect(locatorOf(1, 2777, 5000).changes(sums)).toEqual([1, 2777, 5000].map((at) => [at, at]));
    expect(locatorOf(130, 140).changes(sums)).toEqual([[129, 256]]);
  });
});

describe("a re-saved export", () => {
  const reversed = (line: string) => JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(line)).reverse()));
  it.each<[string, () => string]>([
    ["CRLF", () => `${lines.join("\r\n")}\r\n`],
    ["a byte order mark", () => `\ufeff${lines.join("\n")}`],
    ["blank lines", () => `\n${lines.join("\n\n")}\n \n`],
    ["keys in another order", () => lines.map(reversed).join("\n")],
    ["escapes and spaces", () => lines.join("\n").replaceAll("ü", "\\u00fc").replaceAll('"at":', '"at": ')],
  ])("verifies with %s", (_, save) => {
    expect(verify(Buffer.from(save()))).toMatchObject({ events: events.length, findings: [] });
  });

  it.each<[string, () => Buffer]>([
    ["UTF-16", () => Buffer.from(`\ufeff${lines.join("\n")}`, "utf16le")],
    ["UTF-16", () => Buffer.from(lines.join("\n"), "utf16le")],
    ["CR alone", () => Buffer.from(lines.join("\r"))],
    ["one event a line", () => Buffer.from(JSON.stringify(events, null, 2))],
  ])("is refused with the cause: %s", (cause, save) => {
    expect(verify(save()).findings).toMatchObject([{ line: 1, message: expect.stringContaining(cause) }]);
  });
});

describe("what the auditor saved", () => {
  const earlier = () => checkpointOf(signedExport(events.slice(0, 9)));

  it("shows growth, a rollback and a fork", () => {
    for (const since of [checkpointOf(signedExport([])), earlier(), checkpointOf(lines)])
      expect(codes(lines, { since })).toEqual([]);
    expect(codes(signedExport(events.slice(0, 8)), { since: earlier() })).toEqual(["rollback"]);
    const rewritten = events.with(0, { ...events[0], data: { ...events[0].data, name: "other" } });
    expect(codes(signedExport(rewritten), { since: earlier() })).toEqual(["fork"]);
  });

  it("shows another signer", () => {
    const resigned = signedExport(events, newSigner());
    expect(codes(resigned)).toEqual([]);
    expect(codes(resigned, { publicKey: SIGNER.publicKey })).toEqual(["wrong_signer"]);
    expect(codes(resigned, { since: earlier() })).toEqual(["wrong_signer"]);
  });

  it("follows handovers forward only, and only those that the old key signed", () => {
    const [second, third] = [newSigner(), newSigner()];
    const rotation = (from: typeof SIGNER, to: typeof SIGNER, by: typeof SIGNER | null = from) => ({
      previousKey: from.publicKey,
      publicKey: to.publicKey,
      handover: by && signHandover(by, to.publicKey),
    });
    const tree = appendLeaves(EMPTY_TREE, lines.slice(0, -1));
    const signed = (...rotations: any[]) =>
      lines.with(-1, JSON.stringify({ checkpoint: signCheckpoint(tree, third, rotations) }));
    const pinned = { publicKey: SIGNER.publicKey, since: earlier() };

    expect(codes(signed(rotation(SIGNER, second), rotation(second, third)), pinned)).toEqual([]);
    expect(codes(signed(rotation(SIGNER, third, third)), pinned)).toEqual(["bad_signature"]);
    expect(codes(signed(rotation(SIGNER, second)), pinned)).toEqual(["bad_signature"]);
    expect(codes(lines, { publicKey: second.publicKey })).toEqual(["wrong_signer"]);
    const lost = signed(rotation(SIGNER, second, null), rotation(second, third));
    expect(codes(lost, pinned)).toEqual(["wrong_signer"]);
    expect(codes(lost, { ...pinned, publicKey: second.publicKey })).toEqual([]);
  });
});
