import * as z from "zod";
import { Actor, Digest, JsonObject, PageQuery, Reference, Time, TimeInput, TrustLevel } from "./common.js";
import { Inspection } from "./inspection.js";
import { votingFields } from "./policies.js";
import { CallableKind } from "./runs.js";
import { ProposalOrigin, ProposalStatus, SkillFile, Source, VersionNumber } from "./skills.js";

export const Reason = z.string().max(2000);

export const ApprovalKind = z.enum(["load", "execution"]);
export const ApprovalStatus = z.enum(["pending", "approved", "denied", "expired", "cancelled"]);
export type ApprovalStatus = z.infer<typeof ApprovalStatus>;

const Capability = z.object({ name: z.string(), kind: CallableKind, digest: Digest });
const DefinedCapability = Capability.extend({
  definition: JsonObject,
  inline: z.boolean().describe("It is defined in the skill's own text, not saved in the workspace."),
  hasSavedNamesake: z.boolean().describe("It is inline, and a saved tool has its name."),
}).meta({ id: "DefinedCapability" });
export type DefinedCapability = z.infer<typeof DefinedCapability>;

export const Approval = z
  .object({
    id: z.string(),
    kind: ApprovalKind,
    runId: z.string(),
    agentId: z.string(),
    agentName: z.string().nullable(),
    skillId: z.string().nullable(),
    slug: z.string().nullable(),
    skillVersion: VersionNumber.nullable(),
    digest: Digest.describe("The digest of the skill version or, for a tool's execution, of the tool's definition."),
    capabilities: z.array(DefinedCapability),
    otherShells: z
      .array(DefinedCapability)
      .optional()
      .describe("If it covers a shell: the others that the run has had or waits for. They all share one folder."),
    unavailable: z.array(z.string()),
    externalId: z.string().nullable(),
    subject: z.string().nullable(),
    context: JsonObject.nullable(),
    arguments: z.unknown().optional(),
    erased: z.literal(true).optional().describe("The run was erased, so arguments and context are not what they were."),
    remembered: z.literal(true).optional().describe("A standing approval was made from it, and may have ended since."),
    standingApprovalId: z.string().optional().describe("The standing approval that approved it while it waited."),
    status: ApprovalStatus,
    requestedAt: Time,
    expiresAt: Time,
    decidedBy: Actor.nullable(),
    decidedAt: Time.nullable(),
    reason: z.string().nullable(),
    reviewUrl: z.string(),
    omitted: z
      .array(z.enum(["arguments", "context", "definitions"]))
      .optional()
      .describe("Only in a list: the values that were too large for it. Read the approval by its id to see them."),
    ...votingFields,
  })
  .meta({ id: "Approval" });
export type Approval = z.infer<typeof Approval>;

export const ApprovalDetail = Approval.extend({
  markdown: z.string().nullable().describe("The SKILL.md of the version under review."),
  files: z.array(SkillFile).describe("The files that the load hands over, SKILL.md among them."),
});
export type ApprovalDetail = z.infer<typeof ApprovalDetail>;

export const ApprovalQuery = PageQuery.extend({
  status: ApprovalStatus.optional(),
  agentId: Reference.optional(),
  skillId: Reference.optional(),
  runId: Reference.optional(),
  waitingForMe: z.stringbool().optional().describe("Only the pending approvals that need the reader's vote."),
  brief: z.stringbool().optional().describe("Leaves out large values, and names them in omitted."),
});

export const Decide = z.strictObject({ reason: Reason.nullish() });
export type Decide = z.input<typeof Decide>;
export const Approve = Decide.extend({ remember: z.boolean().optional() });
export type Approve = z.input<typeof Approve>;

export const RememberPreview = z
  .object({
    covered: z.array(Capability).describe("What the standing approval would hold."),
    notCovered: z.array(Capability).describe("What a new run's load needs besides. If there is any, that load pauses."),
    offeredVersion: VersionNumber.nullable().describe("What a new run loads. Only the approval's version is covered."),
    needsMoreVotes: z.boolean().describe("Nothing is remembered until others have voted too."),
    alsoApproves: z.int().describe("How many other waiting loads it would approve, once it has its votes."),
    moreMayWait: z.boolean().describe("Too many loads wait to count them all."),
  })
  .meta({ id: "RememberPreview" });
export type RememberPreview = z.infer<typeof RememberPreview>;

export const CreateStandingApproval = z.strictObject({
  agentId: Reference,
  skillId: Reference,
  version: VersionNumber,
  expiresAt: TimeInput.nullish(),
});
export type CreateStandingApproval = z.input<typeof CreateStandingApproval>;

export const StandingApproval = z
  .object({
    id: z.string(),
    agentId: z.string(),
    skillId: z.string(),
    slug: z.string(),
    version: VersionNumber,
    digest: Digest,
    capabilities: z.array(Capability).describe("What it still grants."),
    lapsed: z
      .array(Capability.extend({ cause: z.enum(["changed", "deleted"]) }))
      .describe("What was approved too, and is no longer granted."),
    status: z
      .enum(["active", "duplicate", "unneeded", "outdated", "not_offered", "expired"])
      .describe(
        "What it does for a load in a new run, policies aside. active: without it the load would pause. duplicate: another covers the load too. unneeded: the load adds nothing. outdated: the load needs more than it grants. not_offered: the agent does not get this version.",
      ),
    approvalId: z.string().nullable().describe("The approval that was remembered, if it came from one."),
    expiresAt: Time.nullable(),
    createdAt: Time,
    createdBy: Actor,
    voters: z
      .array(z.object({ actor: Actor, groups: z.array(z.string()) }))
      .describe("It covers a load only if these meet what the policies require."),
  })
  .meta({ id: "StandingApproval" });
export type StandingApproval = z.infer<typeof StandingApproval>;

export { ProposalStatus };
export const ProposalOutcome = z.enum(["pending_review", "auto_published"]);
export type ProposalOutcome = z.infer<typeof ProposalOutcome>;

/** One side of a proposal's comparison. */
const Side = z.object({
  version: VersionNumber.nullable().describe("Null for what an agent proposed, until it is published."),
  digest: Digest,
  trustLevel: TrustLevel,
  source: Source,
});
const SideDetail = Side.extend({
  files: z.array(SkillFile),
  definition: JsonObject.optional().describe("A task skill has this, and no files."),
});

export const ChangeCounts = z
  .object({
    findings: z.object({ high: z.int(), medium: z.int(), low: z.int() }),
    scripts: z.int(),
    hosts: z.int(),
    env: z.int(),
    allowedTools: z.int(),
    hooks: z.boolean(),
    capabilities: z.object({ added: z.int(), removed: z.int() }),
    files: z.object({ added: z.int(), changed: z.int(), removed: z.int() }),
  })
  .meta({ id: "ChangeCounts" });
export type ChangeCounts = z.infer<typeof ChangeCounts>;

export const NamedCapability = z.object({
  name: z.string(),
  kind: z.string().describe("A capability's kind, or unavailable for a reference that names nothing."),
});
export type NamedCapability = z.infer<typeof NamedCapability>;

const BASE = "The published version that it is compared with: today's while it is pending. Null if there is none.";

export const Proposal = z
  .object({
    id: z.string(),
    origin: ProposalOrigin,
    agentId: z.string().describe("Empty unless an agent proposed it."),
    agentName: z.string().nullable(),
    runId: z.string().describe("Empty unless an agent proposed it."),
    version: Side.shape.version,
    slug: z.string(),
    markdown: z.string(),
    status: ProposalStatus,
    skillId: z.string().nullable(),
    baseVersion: VersionNumber.nullable().describe("For an agent's, the newest version at the time. See base."),
    base: Side.nullable().describe(BASE),
    proposed: Side,
    inspection: Inspection,
    changes: Inspection.describe("What is new since base."),
    changeCounts: ChangeCounts.describe("How much is new since base."),
    stale: z.boolean().describe("The skill has changed since, so the proposal can only be rejected."),
    affectedAgentIds: z.array(z.string()),
    history: z.array(
      z.object({
        action: z.enum(["proposed", "approved", "rejected", "auto_published", "superseded"]),
        actor: Actor,
        at: Time,
        reason: z.string().optional(),
      }),
    ),
    createdAt: Time,
    reviewUrl: z.string(),
    ...votingFields,
  })
  .meta({ id: "Proposal" });
export type Proposal = z.infer<typeof Proposal>;

export const ProposalSummary = Proposal.omit({ markdown: true, inspection: true, changes: true }).meta({
  id: "ProposalSummary",
});
export type ProposalSummary = z.infer<typeof ProposalSummary>;

export const ProposalDetail = Proposal.extend({
  base: SideDetail.nullable().describe(BASE),
  proposed: SideDetail,
  capabilityChanges: z
    .object({ added: z.array(NamedCapability), removed: z.array(NamedCapability) })
    .describe("Since base. An inline tool whose definition changed is in both lists."),
  baseMarkdown: z.string().nullable().describe("The SKILL.md that the proposal would replace."),
  affectedAgents: z.array(z.object({ id: z.string(), name: z.string() })),
  capabilities: z
    .array(DefinedCapability)
    .describe("The capabilities that the proposed skill's references resolve to now."),
  unavailable: z.array(z.string()),
});
export type ProposalDetail = z.infer<typeof ProposalDetail>;

export const ProposalQuery = PageQuery.extend({
  status: ProposalStatus.optional(),
  agentId: Reference.optional(),
  origin: ProposalOrigin.optional(),
});

export const ProposalFileQuery = z.object({ side: z.enum(["proposed", "base"]).default("proposed") });
