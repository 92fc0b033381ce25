import { expect, it } from "vitest";
import { planPrune } from "./prune.js";

const by = (rows) => new Map(Object.entries(rows).map(([name, row]) => [name, { id: `id_${name}`, ...row }]));
const skill = (more) => ({ kind: "instructions", version: 2, publishedVersion: 2, source: { type: "api" }, ...more });
const state = {
  tools: by({ old: {}, spare: {} }),
  flows: by({}),
  agents: by({ support: {}, left: { agentIds: ["right"] }, right: { agentIds: ["left"], toolIds: ["spare"] } }),
  skills: by({ browse: skill({ kind: "task" }), refunds: skill() }),
  bindings: by({
    "support/browse": { agent: "support", slug: "browse", version: null },
    "support/refunds": { agent: "support", slug: "refunds", version: 1 },
    "left/refunds": { agent: "left", slug: "refunds", version: null },
  }),
  names: new Map(),
  versions: new Map([["refunds@1", { capabilities: { toolIds: ["old"] } }]]),
};
const wanted = { tools: [], skills: [], agents: [{ value: { name: "support" } }] };
const names = (list) => list.map(({ name }) => name);

it("keeps what a pinned version needs, and deletes agents that only hold each other", () => {
  const { steps, kept } = planPrune(wanted, state);
  expect(names(steps)).toEqual(["left/refunds", "left", "right", "spare"]);
  expect(names(kept)).toEqual(["browse", "refunds", "old"]);
});

it("keeps a task skill and its binding, though the file has neither", () => {
  const { steps, kept } = planPrune({ ...wanted, bindings: [] }, state);
  expect(names(steps)).toEqual(["support/refunds", "left/refunds", "refunds", "left", "right", "old", "spare"]);
  expect(names(kept)).toEqual(["support/browse", "browse"]);
});
