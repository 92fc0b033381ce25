import { randomBytes } from "node:crypto";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { cliWith, skillText } from "../support/cli.js";
import { workbench } from "./workbench.js";

const bench = workbench();
const outcomes = (stdout: string): string[] => JSON.parse(stdout).results.map(({ outcome }: any) => outcome);

it("goes on past a bad skill or source, and says what was mended or refused and why", async () => {
  bench.folder.write({
    "mixed/a/SKILL.md": skillText("plain"),
    "mixed/b\u001b[2J/SKILL.md": "---\nname: mute\n---\n",
    "mixed/c/SKILL.md": skillText("Crème Brûlée"),
  });
  const { status, stdout, stderr } = await bench.cli.run("import", "absent", "mixed", "--publish");
  expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
  expect(stdout).toContain("Created: plain, creme-brulee");
  expect(stdout).toMatch(/Mended:\n {2}mixed\/c\/SKILL.md\n.*is not a slug/);
  expect(stdout).toMatch(
    /Refused:\n {2}absent\n.*does not exist.*\n {2}mixed\/b\\u001b\[2J\/SKILL.md\n.*description is missing/,
  );
  expect(stdout).toContain("2 created, 0 updated, 0 unchanged, 2 refused (1 mended).");
  expect(await bench.client.skills.get("plain")).toMatchObject({ status: "published", trustLevel: "imported" });
});

it("replaces other content only with --update", async () => {
  await bench.client.skills.create({ markdown: skillText("edited", "Old.") });
  bench.folder.write({ "edited/SKILL.md": skillText("edited", "New.") });
  const refused = await bench.cli.run("import", "edited", "--json");
  expect(refused.status).toBe(1);
  expect(JSON.parse(refused.stdout).results[0]).toMatchObject({
    outcome: "refused",
    error: expect.stringContaining("--update"),
  });
  const { id } = await bench.client.skills.get("edited");
  expect(await bench.cli.json("import", "edited", "--update")).toEqual({
    results: [{ path: "edited/SKILL.md", outcome: "updated", slug: "edited", skillId: id, warnings: [] }],
  });
});

it("lets the first skill of a slug win, however slow it is to send, as validate foretells", async () => {
  const slow = randomBytes(2_000_000);
  bench.folder.write({
    "twins/1/SKILL.md": skillText("Twin Skill", "First."),
    "twins/1/slow.bin": slow,
    "twins/2/SKILL.md": skillText("twin-skill", "Second."),
    "twins/3/SKILL.md": skillText("Twin Skill", "First."),
    "twins/3/slow.bin": slow,
  });
  const offline = await cliWith({ cwd: bench.folder.path }).run("validate", "twins", "--json");
  expect([offline.status, ...outcomes(offline.stdout)]).toEqual([1, "valid", "refused", "valid"]);
  const first = await bench.cli.run("import", "twins", "--update", "--json");
  expect(outcomes(first.stdout)).toEqual(["created", "refused", "unchanged"]);
  expect(JSON.parse(first.stdout).results[1].error).toContain("twins/1/SKILL.md");
  const again = await bench.cli.run("import", "twins", "--update", "--json");
  expect(outcomes(again.stdout)).toEqual(["unchanged", "refused", "unchanged"]);
  expect(await bench.client.skills.get("twin-skill")).toMatchObject({ version: 1, body: "First.\n" });
});

it("fails validation on a warning only with --strict", async () => {
  bench.folder.write({ "untidy/SKILL.md": skillText("Untidy Name") });
  expect((await bench.cli.run("validate", "untidy")).status).toBe(0);
  expect((await bench.cli.run("validate", "untidy", "--strict")).status).toBe(1);
});

it("stops with one message when the key is no good", async () => {
  for (let n = 0; n < 30; n++) bench.folder.write({ [`many/${n}/SKILL.md`]: skillText(`many-${n}`) });
  expect(await bench.cli.run("import", "many", "--key", "wrong")).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/^skillgate: .*key.*\n$/),
  });
});

it("pulls what it imported byte for byte, past the size of one request too", async () => {
  const files = {
    "SKILL.md": Buffer.from(`\ufeff${skillText("bindings").replaceAll("\n", "\r\n")}`),
    "scripts/run.sh": Buffer.from("#!/bin/sh\n"),
    "data/100% é #1?.bin": randomBytes(3_500_000),
    empty: Buffer.alloc(0),
  };
  for (const [path, content] of Object.entries(files)) bench.folder.write({ [`bundle/${path}`]: content });
  chmodSync(join(bench.folder.path, "bundle/scripts/run.sh"), 0o755);
  await bench.cli.text("import", "bundle");
  expect(await bench.cli.text("pull", "bindings", "--out", "pulled")).toBe(
    "Wrote bindings version 1 to pulled (4 files).",
  );
  for (const [path, content] of Object.entries(files)) {
    const pulled = join(bench.folder.path, "pulled", path);
    expect(readFileSync(pulled).equals(content), path).toBe(true);
    expect((statSync(pulled).mode & 0o100) !== 0, path).toBe(path.endsWith(".sh"));
  }
});

it("keeps a skill's files when its SKILL.md is named alone, and drops them when its folder has", async () => {
  const { cli, client, folder } = bench;
  const run = async (...args: string[]) => (await cli.run("import", ...args, "--json")).stdout;
  const paths = async () => (await client.skills.get("lone")).files.map(({ path }) => path);
  folder.write({ "lone/SKILL.md": skillText("lone"), "lone/ref.md": "More.", "bare/SKILL.md": skillText("lone") });
  await run("lone");
  expect(outcomes(await run("lone/SKILL.md"))).toEqual(["unchanged"]);

  folder.write({ "lone/SKILL.md": skillText("lone", "Count again.") });
  expect(await run("lone/SKILL.md")).toContain("Add --update");
  const { key } = await client.keys.create({ name: "writer", scopes: ["SKILLS:WRITE"] });
  expect(await run("lone/SKILL.md", "--update", "--key", key!)).toContain("cannot keep its files");
  expect(outcomes(await run("lone/SKILL.md", "--update"))).toEqual(["updated"]);
  expect(await paths()).toEqual(["SKILL.md", "ref.md"]);

  expect(outcomes(await run("bare", "--update"))).toEqual(["updated"]);
  expect(await paths()).toEqual(["SKILL.md"]);
});
