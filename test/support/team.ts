import { stringify } from "yaml";
import type { Api } from "./api.js";

export function manifest(name: string, capabilities?: object, more: { body?: string; trustLevel?: string } = {}) {
  const runtype = capabilities || more.trustLevel ? { capabilities, trustLevel: more.trustLevel } : undefined;
  return `---\n${stringify({ name, description: `Load for ${name}.`, runtype })}---\n${more.body ?? `Steps of ${name}.\n`}`;
}

/** A run, driven as an agent's loop drives it. */
export class Driver {
  #calls = 0;
  turn = 1;

  constructor(
    readonly api: Api,
    readonly id: string,
  ) {}

  get path() {
    return `/v1/runs/${this.id}`;
  }

  call(name: string, input?: unknown, callId = `call-${++this.#calls}`) {
    return this.api.post(`${this.path}/calls`, { callId, name, arguments: input });
  }

  read(callId: string, wait = 0) {
    return this.api.get(`${this.path}/calls/${encodeURIComponent(callId)}?wait=${wait}`);
  }

  async next(newMessage?: boolean) {
    const run = await this.api.post(`${this.path}/turns`, { turn: this.turn + 1, newMessage });
    this.turn = run.turn;
    return run;
  }

  async toolNames(): Promise<string[]> {
    return (await this.api.get(this.path)).tools.map((tool: any) => tool.name);
  }

  async events(type?: string): Promise<any[]> {
    const { data } = await this.api.get(`${this.path}/events?limit=200`);
    return data.filter((event: any) => (type ?? event.type) === event.type);
  }
}

/** A fresh workspace with an admin, one agent, and that agent's own key. The admin also reviews. */
export async function newTeam(operator: Api, agentFields: object = {}) {
  const workspace = await operator.post("/v1/workspaces", { name: "team" });
  return teamIn(workspace.id, operator.as(workspace.key), agentFields);
}

/** The same, in a workspace that exists. */
export async function teamIn(workspaceId: string, admin: Api, agentFields: object = {}) {
  const agent = await admin.post("/v1/agents", { name: "support", ...agentFields });
  const keyWith = async (scopes: string[], more: object = {}) =>
    admin.as((await admin.post("/v1/keys", { name: "key", scopes, ...more })).key);
  const runner = await keyWith(["RUNS:WRITE"], { agentId: agent.id });
  return {
    workspaceId,
    admin,
    agent,
    runner,
    keyWith,
    tool: (name: string, fields: object = {}) =>
      admin.post("/v1/tools", { name, description: `Does ${name}.`, type: "client", ...fields }),
    /** Published, and bound to the agent. */
    async skill(name: string, capabilities?: object, fields: object = {}) {
      const skill = await admin.post("/v1/skills", {
        markdown: manifest(name, capabilities),
        publish: true,
        ...fields,
      });
      const binding = await admin.post("/v1/skills/bind", { agentId: agent.id, skillId: skill.id });
      return { ...skill, bindingId: binding.id };
    },
    run: async (fields: object = {}) =>
      new Driver(runner, (await runner.post("/v1/runs", { agentId: agent.id, ...fields })).id),
    approve: (call: any, fields: object = {}) => admin.post(`/v1/approvals/${call.approvalId}/approve`, fields),
  };
}

export type Team = Awaited<ReturnType<typeof newTeam>>;

/** For what follows the relay. */
export const EVENTUALLY = { timeout: 30_000, interval: 25 };
