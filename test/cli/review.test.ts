import { beforeAll, expect, it, onTestFinished } from "vitest";
import { skillText, startCli } from "../support/cli.js";
import { workbench } from "./workbench.js";

const bench = workbench();
const INLINE = "runtype:\n  capabilities:\n    inlineTools: [{name: pay, description: Pays, type: client}]\n";
const ACTS_ON_TERMINAL = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;
let reviewer: string[];

beforeAll(async () => {
  const { client } = bench;
  await client.skills.create({
    markdown: skillText("payments", "Pay.\u001b[8m Hidden \u202e.", INLINE),
    publish: true,
  });
  await client.agents.create({ name: "cashier" });
  await client.bindings.create({ agentId: "cashier", skillId: "payments" });
  reviewer = ["--key", (await client.keys.create({ name: "reviewer", scopes: ["REVIEW:WRITE"] })).key!];
});

async function call(name: string, args?: object) {
  const { id } = await bench.client.runs.start({ agentId: "cashier" });
  return { runId: id, ...(await bench.client.runs.call(id, { callId: "c", name, arguments: args })) };
}

it("shows a reviewer all that an approval covers, with users' text as text", async () => {
  const { cli, client } = bench;
  const { approvalId, runId } = await call("skill:payments");
  await expect.poll(async () => (await client.approvals.list({ runId })).data, { timeout: 20_000 }).toHaveLength(1);
  expect(await cli.text("approvals", "list", ...reviewer)).toMatch(/pending +load +cashier +payments +pay$/m);
  await cli.text("approvals", "deny", approvalId!, "--reason", "No\nStatus  approved\u009b", ...reviewer);
  const shown = await cli.text("approvals", "show", approvalId!, ...reviewer);
  expect(shown).toContain("Capability pay (client):");
  expect(shown).toContain("  | Pay.\\u001b[8m Hidden \\u202e.");
  expect(shown.match(/^Status +\w+/gm)).toEqual([expect.stringContaining("denied")]);
  const logged = await cli.text("events", "--follow", "--run", runId, "--type", "approval_decided", "--limit", "1");
  expect(logged).toContain('decision=denied reason="No\\nStatus  approved\\u009b"');
  expect(shown + logged).not.toMatch(ACTS_ON_TERMINAL);
});

it("remembers an approval until it is removed", async () => {
  const { cli, client } = bench;
  await cli.text("approvals", "approve", (await call("skill:payments")).approvalId!, "--remember", ...reviewer);
  await expect.poll(async () => (await client.standingApprovals.list()).data, { timeout: 20_000 }).toHaveLength(1);
  expect((await call("skill:payments")).status).toBe("completed");
  const listed = await cli.text("approvals", "standing", ...reviewer);
  await cli.text("approvals", "standing", "remove", listed.split("\n")[1]!.split(" ")[0]!, ...reviewer);
  const paused = await call("skill:payments");
  expect(paused.status).toBe("pending_approval");
  expect(await cli.json("runs", "cancel", paused.runId, "c")).toMatchObject({ status: "cancelled" });
});

it("shows a proposal as a diff, and publishes it on approval", async () => {
  const { cli, client } = bench;
  await client.skills.create({ markdown: skillText("notes", "Keep.\nOld."), publish: true });
  const { output } = await call("propose_skill", { markdown: skillText("notes", "Keep.\nNew.") });
  const { proposalId } = output as { proposalId: string };
  expect(await cli.text("proposals", "list", "--field", "id", ...reviewer)).toBe(proposalId);
  expect(await cli.text("proposals", "show", proposalId, ...reviewer)).toContain("  |  Keep.\n  | -Old.\n  | +New.");
  await cli.text("proposals", "approve", proposalId, ...reviewer);
  expect(await client.skills.get("notes")).toMatchObject({ publishedVersion: 2, body: "Keep.\nNew.\n" });
});

it("follows the log, and ends quietly once nobody reads", async () => {
  const follower = startCli(["events", "--follow", "--json", "--type", "agent_created"], { env: bench.env });
  onTestFinished(() => void follower.child.kill());
  expect(JSON.parse(await follower.nextLine()).data.name).toBe("cashier");
  await bench.client.agents.create({ name: "later" });
  expect(JSON.parse(await follower.nextLine()).data.name).toBe("later");
  follower.child.stdout.destroy();
  await bench.client.agents.create({ name: "unread" });
  expect(await follower.ended).toMatchObject({ status: 0, stderr: "" });
});
