import { expect, it } from "vitest";
import { Skillgate } from "../../sdk/client.js";
import { cliWith } from "../support/cli.js";
import { outcome } from "../support/contract.js";
import { useDeployment } from "../support/deployment.js";
import { newTeam } from "../support/team.js";

const deployment = useDeployment();

it("refuses an answer that Lambda could not send, and the SDK and the command read it in pieces", async () => {
  const team = await newTeam(deployment.operator);
  await team.tool("act", { approvalRequired: true });
  await team.admin.ok("PATCH", "/v1/agents/support", { toolIds: ["act"] });
  const run = await team.run({ context: { note: "y".repeat(3_200_000) } });
  const { approvalId } = await run.call("act", { text: "x".repeat(3_200_000), z: "END" });
  expect(await outcome(team.admin.send("GET", `/v1/approvals/${approvalId}`))).toBe("413 reply_too_large");

  const { url, key } = team.admin;
  const cli = cliWith({ env: { SKILLGATE_URL: url, SKILLGATE_API_KEY: key } });
  expect((await cli.text("approvals", "show", approvalId)).includes('"END"')).toBe(true);
  const approved: any = await new Skillgate({ url, key }).approvals.approve(approvalId);
  expect([approved.status, approved.arguments.text.length]).toEqual(["approved", 3_200_000]);
});
