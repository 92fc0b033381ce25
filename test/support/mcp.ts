import { Client, type Transport } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { expect, onTestFinished, vi } from "vitest";
import { json, startEndpoint } from "./endpoint.js";
import { EVENTUALLY, type Team } from "./team.js";

export const REVISIONS = ["2025-11-25", "2026-07-28"] as const;
export type Revision = (typeof REVISIONS)[number];

/** The official client as an MCP host uses it: it lists the tools again only when it is told to. */
export async function connectHost(transport: Transport, revision: Revision) {
  const told: string[][] = [];
  const onChanged = (_: unknown, tools: { name: string }[] | null) => told.push(tools?.map(({ name }) => name) ?? []);
  const client = new Client(
    { name: "host", version: "1.0.0" },
    {
      versionNegotiation: { mode: revision === "2025-11-25" ? "legacy" : { pin: revision } },
      listChanged: { tools: { onChanged, debounceMs: 0 } },
    },
  );
  await client.connect(transport);
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);

  const call = async (name: string, input?: Record<string, unknown>) => {
    const { content, isError, _meta } = await client.callTool({ name, arguments: input });
    const [text, notes] = content.map((part: any) => part.text);
    return { text, notes, isError, ...(_meta?.["skillgate/call"] as any) };
  };
  return {
    client,
    told,
    call,
    skills: new SkillsClient(client),
    toolNames: async () => (await client.listTools()).tools.map(({ name }) => name),
    /** Does what the answer's sentence says, as a model would, until the call has ended. */
    async finish(answer: any) {
      await vi.waitUntil(async () => {
        const [, name, input] = /To pick it up again, call (\w+) with (\{.*\})\.$/.exec(answer.text) ?? [];
        if (name) answer = await call(name, JSON.parse(input!));
        return !name;
      }, EVENTUALLY);
      return answer;
    },
  };
}

export type Host = Awaited<ReturnType<typeof connectHost>>;

/** The skill `refunds`, which brings the HTTP tool `refund`. */
export async function addRefunds(team: Team, fields: object = {}) {
  const bank = await startEndpoint((response) => json(response, { refunded: true }));
  await team.tool("refund", { type: "http", http: { method: "POST", url: bank.url }, ...fields });
  return { bank, skill: await team.skill("refunds", { toolIds: ["refund"] }) };
}

/** Load, pause, approve and the new tool. The host must have been connected with no patience. */
export async function expectGateToOpen(team: Team, host: Host, bank: { received: { body: string }[] }) {
  expect(await host.toolNames()).toEqual(["tool__resume_call", "skill__refunds", "propose_skill"]);
  const paused = await host.call("skill__refunds");
  expect(paused).toMatchObject({ status: "pending_approval", isError: true });
  expect(paused.text).toContain(`/approvals/${paused.approvalId}`);
  expect(JSON.stringify(paused)).not.toContain("Steps of");
  expect(await host.toolNames()).not.toContain("refund");
  expect(host.told).toEqual([]);

  await team.approve(paused);
  expect(await host.finish(paused)).toMatchObject({
    text: "Steps of refunds.\n",
    notes: "You can now call: refund.",
    isError: false,
  });
  await vi.waitFor(() => expect(host.told.at(-1)).toContain("refund"), EVENTUALLY);
  expect(await host.finish(await host.call("refund", { order: 7 }))).toMatchObject({ text: '{"refunded":true}' });
  expect(bank.received.map(({ body }) => body)).toEqual(['{"order":7}']);

  const { data } = await team.admin.get(`/v1/runs/${paused.runId}/events`);
  expect(data.filter(({ type }: any) => type === "agent_skill_loaded")).toHaveLength(1);
  return paused.runId as string;
}

export const FILES = [
  { path: "notes/Q&A 100% é#1.md", content: btoa("Ask first.") },
  { path: "logo.png", content: btoa("\x89PNG\xff") },
  { path: "run.sh", content: btoa("echo hi"), executable: true },
];

/** The official client checks each file's size and digest, and the frontmatter, against the listing. */
export async function expectSkillsToBeRead(team: Team, host: Host) {
  await team.skill("house_style", undefined, { files: FILES });
  const { skills } = await host.skills.list();
  expect(skills.map(({ uri }) => uri)).toEqual(["skill://house-style/SKILL.md"]);
  const { skill } = await host.skills.get("skill://house-style/SKILL.md");
  expect(await host.skills.read(skill)).toMatchObject({ verified: true, body: "Steps of house_style.\n" });
  for (const { path, content } of FILES) {
    const { bytes } = await host.skills.read(skill, path.split("/").map(encodeURIComponent).join("/"));
    expect(Buffer.from(bytes).toString("base64")).toBe(content);
  }
  await expect(host.skills.get("skill://refunds/SKILL.md")).rejects.toThrow("No skill is served");
  await expect(host.client.readResource({ uri: "skill://refunds/SKILL.md" })).rejects.toThrow("not found");
}
