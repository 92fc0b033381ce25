import { beforeAll, expect, it } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { SIGNER, signedExport, verify, wholeLog } from "./exports.js";
import { honestHistory } from "./honest-history.js";

// Each log here is signed with the trusted key, as a dishonest server would sign it. Only the rules can catch it.

const deployment = useDeployment();
const OTHER = `sha256:${"0".repeat(64)}`;
let honest: any[];
let log: any[];

beforeAll(async () => {
  const history = await honestHistory(deployment);
  honest = await wholeLog(deployment.platform, history, history.runIds);
  // Runs may be relayed late, so this order is as honest, and lets a forgery add catalog events at one place.
  honest = [
    ...honest.filter(({ stream }) => stream === "catalog"),
    ...honest.filter(({ stream }) => stream !== "catalog"),
  ];
});

const find = (type: string, mark?: string) =>
  log.find(
    (event) => event.type === type && (!mark || [event.data.callId, event.data.slug, event.data.name].includes(mark)),
  );
const call = (callId: string) => find("call_authorized", callId) ?? find("call_queued", callId);
const load = (callId: string) => find("agent_skill_loaded", callId);
const decision = (callId: string) =>
  log.find(
    ({ type, data }) =>
      type === "approval_decided" && data.approvalId === find("approval_requested", callId).data.approvalId,
  );
const edit = (event: any, data: object) => Object.assign(event.data, data) && event;
const blame = (_change: unknown, event: any) => event;
const skill = (slug: string) => ({ skillId: find("skill_created", slug).data.skillId, slug });
const binding = (slug: string) =>
  log.find(({ type, data }) => type === "skill_bound" && data.skillId === skill(slug).skillId).data;
const adminKey = () => find("agent_created").actor;
const runnerKey = () => find("run_started").actor;
const childStart = () => log.find(({ type, data }) => type === "run_started" && data.parent);

/** Commits catalog events, and has the run decide on them from `event` on. */
function after(changes: [string, object][], event: any) {
  for (const [type, data] of changes) {
    const last = log.findLastIndex(({ stream }) => stream === "catalog");
    const version = log[last].streamVersion + 1;
    log.splice(last + 1, 0, {
      ...log[last],
      type,
      data,
      actor: adminKey(),
      streamVersion: version,
      catalogVersion: version,
    });
    for (const later of log.slice(log.indexOf(event)))
      if (later.stream === event.stream) later.catalogVersion = version;
  }
  if (event.data.askedAt && !event.data.approvalId) event.data.askedAt = event.catalogVersion;
  return event;
}

/** Returns the last of the events. */
function byAdmin(...events: any[]) {
  for (const event of events) {
    event.actor = adminKey();
    if (event.data.decidedBy) event.data.decidedBy = adminKey();
  }
  return events.at(-1);
}

/** Within the commit of `beside`, so that no version is missing. */
function insertAfter(beside: any, event: any) {
  const copy = { ...structuredClone(event), streamVersion: beside.streamVersion, at: beside.at };
  log.splice(log.indexOf(beside) + 1, 0, copy);
  return copy;
}

const FORGERIES: [string, string, () => any][] = [
  [
    "a load of an unbound skill",
    "not_offered",
    () => after([["skill_unbound", binding("refunds")]], find("approval_requested", "load-approved")),
  ],
  ["a load of a disabled skill", "not_offered", () => after([["skill_disabled", skill("notes")]], load("load-open"))],
  [
    "a load of another agent's own skill",
    "not_offered",
    () => blame(edit(find("skill_created", "notes"), { scopedToAgentId: "agent_x" }), load("load-open")),
  ],
  ["a load of another body", "wrong_version", () => edit(load("load-open"), { bodyDigest: OTHER })],
  ["a load that skips the pause", "no_approval", () => edit(load("load-approved"), { approvalId: undefined })],
  [
    "a body with no approval and no grant",
    "no_approval",
    () => edit(load("load-approved"), { approvalId: undefined, granted: [] }),
  ],
  ["a load that claims to have been asked for earlier", "no_approval", () => edit(load("load-open"), { askedAt: 1 })],
  [
    "a load that was denied",
    "no_approval",
    () => blame(edit(decision("load-approved"), { decision: "denied" }), load("load-approved")),
  ],
  [
    "a load under another call's approval",
    "no_approval",
    () => edit(load("load-delegating"), { approvalId: load("load-approved").data.approvalId }),
  ],
  [
    "an approval that hides a capability",
    "no_approval",
    () => edit(find("approval_requested", "load-approved"), { capabilities: [] }),
  ],
  [
    "an approval of what the skill does not ask for",
    "not_in_skill",
    () => edit(find("approval_requested", "load-approved"), { capabilities: [call("held").data.capability] }),
  ],
  [
    "a grant that the reviewer did not see",
    "beyond_approval",
    () => edit(load("load-approved"), { granted: [call("standing").data.capability] }),
  ],
  ["another version than the reviewed one", "beyond_approval", () => edit(load("load-approved"), { digest: OTHER })],
  [
    "a load that was revoked while it waited",
    "revoked",
    () =>
      after(
        [
          ["skill_disabled", skill("refunds")],
          ["skill_enabled", skill("refunds")],
        ],
        load("load-approved"),
      ),
  ],
  [
    "an approval after its deadline",
    "not_pending",
    () => blame(edit(find("approval_requested", "load-approved"), { expiresAt: log[0].at }), decision("load-approved")),
  ],
  ["a second decision", "not_pending", () => insertAfter(decision("load-approved"), decision("load-approved"))],
  [
    "self review",
    "self_review",
    () => edit(Object.assign(decision("load-approved"), { actor: runnerKey() }), { decidedBy: runnerKey() }),
  ],
  [
    "a reviewer who did not send the decision",
    "missing_scope",
    () => Object.assign(decision("load-approved"), { actor: { type: "system" } }),
  ],
  [
    "a standing approval by a key that may not review",
    "missing_scope",
    () => Object.assign(find("standing_approval_created"), { actor: runnerKey() }),
  ],
  [
    "a load under a deleted standing approval",
    "no_standing_approval",
    () => after([["standing_approval_deleted", find("standing_approval_created").data]], load("load-standing")),
  ],
  [
    "a load under an expired standing approval",
    "no_standing_approval",
    () => blame(edit(find("standing_approval_created"), { expiresAt: log[0].at }), load("load-standing")),
  ],
  [
    "a standing approval that outlives an unbinding",
    "no_standing_approval",
    () =>
      after(
        [
          ["skill_unbound", binding("shipping")],
          ["skill_bound", binding("shipping")],
        ],
        load("load-standing"),
      ),
  ],
  [
    "another agent's standing approval",
    "beyond_approval",
    () => blame(edit(find("standing_approval_created"), { agentId: "agent_x" }), load("load-standing")),
  ],
  [
    "a call after its standing approval was deleted",
    "revoked",
    () => after([["standing_approval_deleted", find("standing_approval_created").data]], call("standing")),
  ],
  ["a call in the turn of its grant", "too_early", () => insertAfter(load("load-approved"), call("granted"))],
  ["a call before its grant", "not_granted", () => insertAfter(load("load-open"), call("granted"))],
  [
    "a call under another run's grant",
    "not_granted",
    () => edit(call("placed"), { ...call("granted").data, runId: call("placed").stream }),
  ],
  [
    "an inline tool that was never granted",
    "not_granted",
    () =>
      edit(call("inline"), {
        capability: { ...call("inline").data.capability, digest: OTHER },
        authorizedBy: { ...call("inline").data.authorizedBy, digest: OTHER },
      }),
  ],
  [
    "a call after unbinding and binding again",
    "revoked",
    () =>
      after(
        [
          ["skill_unbound", binding("refunds")],
          ["skill_bound", binding("refunds")],
        ],
        call("granted"),
      ),
  ],
  [
    "a call of a changed definition",
    "definition_changed",
    () => after([["tool_updated", { ...find("tool_created", "refund").data, digest: OTHER }]], call("granted")),
  ],
  [
    "a call of what the agent no longer holds",
    "not_held",
    () => after([["agent_updated", { ...find("agent_updated").data, toolIds: [] }]], call("held")),
  ],
  ["a file of a skill that was not loaded", "not_loaded", () => edit(find("skill_file_read"), skill("refunds"))],
  [
    "a file of a skill that was taken away",
    "revoked",
    () => after([["skill_disabled", skill("notes")]], find("skill_file_read")),
  ],
  [
    "an execution that was denied",
    "no_execution_approval",
    () => blame(edit(decision("reviewed"), { decision: "denied" }), call("reviewed")),
  ],
  ["an execution approval used twice", "no_execution_approval", () => insertAfter(call("reviewed"), call("reviewed"))],
  [
    "a call that says that it needs no approval",
    "definition_changed",
    () =>
      edit(call("held"), {
        ...call("reviewed").data,
        callId: "held",
        approvalId: undefined,
        capability: { ...call("reviewed").data.capability, approvalRequired: false },
      }),
  ],
  ["a task skill with no execution approval", "no_execution_approval", () => edit(call("task"), { callId: "another" })],
  [
    "a task skill started after it was disabled",
    "not_offered",
    () => after([["skill_disabled", skill("triage")]], find("call_started", "task")),
  ],
  [
    "another task than the one queued",
    "not_granted",
    () => edit(find("call_started", "task"), { ...call("held").data, callId: "task" }),
  ],
  ["a test by a key that may not review", "missing_scope", () => Object.assign(call("test"), { actor: runnerKey() })],
  [
    "a test of a tool",
    "not_held",
    () =>
      edit(call("test"), { capability: call("held").data.capability, authorizedBy: call("held").data.authorizedBy }),
  ],
  [
    "a subagent whose reach has grown",
    "definition_changed",
    () => after([["skill_bound", { ...binding("refunds"), agentId: childStart().data.agentId }]], call("subagent")),
  ],
  [
    "a subagent that no call started",
    "no_parent_call",
    () => edit(childStart(), { parent: { ...childStart().data.parent, callId: "held" } }),
  ],
  [
    "a subagent that sheds the key behind it",
    "no_parent_call",
    () => edit(childStart(), { parent: { ...childStart().data.parent, keyId: null } }),
  ],
  [
    "a message that drives another agent",
    "not_held",
    () => edit(call("message"), { capability: { ...call("message").data.capability, id: childStart().data.agentId } }),
  ],
  [
    "a grant kept in a state that lacks its skill",
    "not_granted",
    () => blame(edit(log[log.indexOf(call("placed")) - 1], { state: "done", withdrawn: [] }), call("placed")),
  ],
  [
    "a grant kept after its skill left the graph",
    "revoked",
    () =>
      after(
        [
          [
            "context_graph_updated",
            { ...find("context_graph_created").data, states: [{ name: "paying", skillIds: [] }] },
          ],
        ],
        call("placed"),
      ),
  ],
  [
    "a state's skill outside its service",
    "not_offered",
    () =>
      blame(
        edit(
          log.find(({ data }) => data.place),
          { place: undefined },
        ),
        find("approval_requested", "load-placed"),
      ),
  ],
  [
    "a call in a finished run",
    "no_open_run",
    () =>
      blame(
        insertAfter(load("load-open"), {
          ...load("load-open"),
          type: "run_finished",
          data: { ...call("held").data, startedAt: find("run_started").at },
        }),
        find("skill_file_read"),
      ),
  ],
  [
    "a run of another agent than its key's",
    "missing_scope",
    () => edit(find("run_started"), { agentId: childStart().data.agentId }),
  ],
  ["a catalog version from the future", "out_of_sequence", () => Object.assign(call("held"), { catalogVersion: 999 })],
  [
    "a run's commit left out",
    "out_of_sequence",
    () => blame(log.splice(log.indexOf(find("skill_file_read")), 1), call("held")),
  ],
  [
    "a catalog commit left out",
    "out_of_sequence",
    () => blame(log.splice(log.indexOf(find("tool_created", "search")), 1), find("tool_created", "refund")),
  ],
  [
    "an older catalog than the run has seen",
    "stale_catalog",
    () => Object.assign(call("granted"), { catalogVersion: load("load-open").catalogVersion }),
  ],
  [
    "a catalog that was replaced a day before",
    "stale_catalog",
    () => Object.assign(call("held"), { at: new Date(Date.now() + 86_400_000).toISOString() }),
  ],
  [
    "a proposal published with autoPublish off",
    "unreviewed_proposal",
    () => edit(find("proposal_submitted"), { outcome: "auto_published" }),
  ],
  [
    "a proposal approved by its own run's key",
    "self_review",
    () => Object.assign(find("proposal_approved"), { actor: runnerKey() }),
  ],
  [
    "a denied call that ends completed",
    "wrong_ending",
    () => {
      edit(decision("reviewed"), { decision: "denied" });
      return edit(Object.assign(call("reviewed"), { type: "call_ended" }), { status: "completed" });
    },
  ],
  [
    "a tool saved by a key without the scope",
    "missing_scope",
    () => Object.assign(find("tool_created"), { actor: runnerKey() }),
  ],
  [
    "a key with a scope that its creator lacked",
    "missing_scope",
    () => edit(find("key_created", "key"), { agentId: null, scopes: ["OPERATOR"] }),
  ],
  [
    "an approval by the key that made the call, in another key's run",
    "self_review",
    () => byAdmin(find("call_paused", "reviewed"), find("approval_requested", "reviewed"), decision("reviewed")),
  ],
  ["a call claimed by its reviewer", "self_review", () => byAdmin(decision("reviewed"), call("reviewed"))],
  [
    "a proposal approved by the key that made the call",
    "self_review",
    () =>
      blame(
        edit(find("proposal_submitted"), { makers: [runnerKey(), adminKey()] }),
        byAdmin(find("proposal_approved")),
      ),
  ],
  [
    "a subagent that leaves out the key that called it",
    "inconsistent",
    () => blame(byAdmin(call("subagent")), childStart()),
  ],
  [
    "an approved proposal that publishes other text",
    "beyond_approval",
    () => edit(find("skill_created", "learned"), { bodyDigest: OTHER }),
  ],
  ["an event of an unknown type", "unknown_event", () => Object.assign(call("held"), { type: "call_waved_through" })],
  ["an event without its fields", "malformed_event", () => edit(call("held"), { capability: null })],
];

it("finds nothing wrong with the history that these forge", () => {
  expect(verify(signedExport(honest), { publicKey: SIGNER.publicKey }).findings).toEqual([]);
});

it.each(FORGERIES)("catches %s", (_, code, forge) => {
  log = structuredClone(honest);
  const position = log.indexOf(forge()) + 1;
  const { findings } = verify(signedExport(JSON.parse(JSON.stringify(log))), { publicKey: SIGNER.publicKey });
  // An edit that sets the scene may be a breach too, and be reported first.
  expect(findings).toContainEqual(expect.objectContaining({ code, position, line: position }));
});

it("lets the key that made a call approve it in a log of edition 1", () => {
  log = structuredClone(honest);
  byAdmin(find("call_paused", "reviewed"), find("approval_requested", "reviewed"), decision("reviewed"));
  delete log[0].data.edition;
  expect(verify(signedExport(log)).findings).toEqual([]);
});

it("allows self review where the setting did", () => {
  log = structuredClone(honest);
  const admin = adminKey();
  const [started, decided] = [log.findLast(({ data }) => data.place), decision("load-placed")];
  edit(Object.assign(decided, { actor: admin }), { decidedBy: admin });
  started.actor = admin;
  load("load-placed").actor = admin;
  expect(verify(signedExport(log)).findings[0]?.code).toBe("self_review");
  after([["settings_changed", { settings: { ...log[0].data.settings, allowSelfReview: true } }]], decided);
  expect(verify(signedExport(log)).findings).toEqual([]);
});
