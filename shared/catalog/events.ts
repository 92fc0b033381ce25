import * as z from "zod";
import { Scope, Settings } from "../contract/access.js";
import { ProposalPolicy, SkillListing, ToolType } from "../contract/capabilities.js";
import { Digest, Time, TrustLevel, Warning } from "../contract/common.js";
import { ProposalOutcome } from "../contract/review.js";
import { CallableKind } from "../contract/runs.js";
import { SkillKind, Source } from "../contract/skills.js";
import { DeliveryFormat } from "../contract/subscriptions.js";
import { ExecutionTier } from "../contract/task-skills.js";
import type { EventOf } from "../fold.js";

const id = z.string();

/** A manifest's references as the gate needs them: an inline tool's definition is the blob at its digest. */
export const Needs = z.object({
  toolIds: z.array(z.string()),
  flowIds: z.array(z.string()),
  agentIds: z.array(z.string()),
  inlineTools: z.array(z.object({ name: z.string(), type: ToolType, approvalRequired: z.boolean(), digest: Digest })),
});
export type Needs = z.infer<typeof Needs>;

export const TaskSummary = z.object({
  name: z.string(),
  tier: ExecutionTier,
  approvalRequired: z.boolean(),
  delivery: z.enum(["interrupt", "queue"]),
  hasTools: z.boolean().describe("Whether it has tools, a browser or a desktop."),
  integrationIds: z.array(id),
  savedTools: z.array(z.string()).describe("The names of the saved tools that its static tools stand for."),
});
export type TaskSummary = z.infer<typeof TaskSummary>;

/** What deciding needs to know of a version. The rest is in the blobs that it names. */
export const VersionSummary = z.object({
  digest: Digest.describe("The blob of its file list."),
  bodyDigest: Digest,
  detailDigest: Digest.describe("The blob of its frontmatter, capabilities and file sizes."),
  description: z.string(),
  trustLevel: TrustLevel,
  fileCount: z.int().describe("Files beside SKILL.md."),
  needs: Needs,
  source: Source,
  warnings: z.array(Warning),
  task: TaskSummary.optional().describe("For a task skill, whose definition is the blob at bodyDigest."),
});
export type VersionSummary = z.infer<typeof VersionSummary>;

export const Capability = z.object({
  id: id.nullable().describe("The saved tool, flow, agent or task skill; null for an inline tool."),
  name: z.string(),
  kind: CallableKind,
  digest: Digest,
  approvalRequired: z.boolean(),
  delivery: z.literal("queue").optional(),
  uses: z
    .array(z.object({ kind: z.enum(["integration", "tool"]), reference: z.string(), digest: Digest.nullable() }))
    .optional()
    .describe(
      "For a task skill that needs approval: the definitions that it acts through, which the approval covers too.",
    ),
});
export type Capability = z.infer<typeof Capability>;

const skill = { skillId: id, slug: z.string() };
const binding = { bindingId: id, agentId: id, skillId: id };
const pin = z.int().nullable();
const tool = { toolId: id, name: z.string(), type: ToolType, approvalRequired: z.boolean(), digest: Digest };
const flow = { flowId: id, name: z.string(), digest: Digest };
const integration = { integrationId: id, name: z.string(), protocol: z.enum(["rest", "desktop"]), digest: Digest };
const graph = {
  contextGraphId: id,
  name: z.string(),
  states: z.array(z.object({ name: z.string(), skillIds: z.array(id) })),
};
const service = { serviceId: id, name: z.string(), agentId: id, contextGraphId: id };
const proposal = { proposalId: id, agentId: id, runId: id, slug: z.string() };

export const AgentFields = z.object({
  name: z.string(),
  digest: Digest.describe("The blob of its description, system prompt and model."),
  toolIds: z.array(id),
  flowIds: z.array(id),
  agentIds: z.array(id),
  maxTurns: z.int(),
  proposals: ProposalPolicy,
  skillListing: SkillListing,
});
export type AgentFields = z.infer<typeof AgentFields>;

export const catalogEvents = {
  workspace_created: z.object({ name: z.string(), settings: Settings }).describe("The first event of a workspace."),
  settings_changed: z.object({ settings: Settings }).describe("The settings, whole, after a change."),
  key_created: z
    .object({
      keyId: id,
      name: z.string(),
      hash: Digest,
      scopes: z.array(Scope),
      principal: z.string().nullable(),
      agentId: id.nullable(),
      expiresAt: Time.nullable(),
    })
    .describe("An API key was made. Only its hash is kept."),
  key_revoked: z.object({ keyId: id }).describe("An API key stopped working."),
  secret_set: z
    .object({ name: z.string(), allowedHosts: z.array(z.string()) })
    .describe("A secret was saved or replaced. Its value is never in the log."),
  secret_deleted: z.object({ name: z.string() }).describe("A secret was deleted."),
  share_created: z
    .object({ shareId: id, agentId: id, hash: Digest })
    .describe("A read-only link to an agent's skills was made. Only its hash is kept."),
  share_deleted: z.object({ shareId: id, agentId: id }).describe("A share link stopped working."),
  signing_key_rotated: z
    .object({
      previousKey: z.string(),
      publicKey: z.string(),
      handover: z.string().nullable().describe("The previous key's signed note of the new one; null if it was lost."),
    })
    .describe("Another key signs checkpoints from now on."),

  subscription_created: z
    .object({
      subscriptionId: id,
      host: z.string(),
      description: z.string().nullable(),
      types: z.array(z.string()).nullable(),
      format: DeliveryFormat,
      after: z.int(),
    })
    .describe("A receiver is to get the events after a position. Its URL and secret are never in the log."),
  subscription_paused: z.object({ subscriptionId: id }).describe("Delivery stopped, and kept its place."),
  subscription_resumed: z.object({ subscriptionId: id }).describe("Delivery is to go on at once."),
  subscription_replayed: z
    .object({ subscriptionId: id, after: z.int() })
    .describe("A subscription's cursor was moved to a position."),
  subscription_deleted: z.object({ subscriptionId: id }).describe("A subscription was deleted."),

  skill_created: z
    .object({ ...skill, kind: SkillKind, scopedToAgentId: id.nullable(), version: z.int(), ...VersionSummary.shape })
    .describe("A skill was saved with its first version."),
  skill_version_added: z
    .object({ ...skill, version: z.int(), ...VersionSummary.shape })
    .describe("A skill got a new version."),
  skill_published: z
    .object({ ...skill, version: z.int(), ...VersionSummary.shape })
    .describe("A version became the one that agents load. An older one is a rollback."),
  skill_enabled: z.object(skill).describe("A skill was switched on."),
  skill_disabled: z.object(skill).describe("A skill was switched off, which ends its grants and standing approvals."),
  skill_deleted: z.object(skill).describe("A skill was deleted. Its history stays in the log."),

  skill_bound: z
    .object({ ...binding, version: pin, pinned: VersionSummary.nullable() })
    .describe("An agent was offered a skill."),
  binding_changed: z
    .object({ ...binding, version: pin, pinned: VersionSummary.nullable() })
    .describe("A binding was pinned to a version, or set to follow the published one."),
  skill_unbound: z.object(binding).describe("An agent lost a skill, with its grants and standing approvals."),

  agent_created: z.object({ agentId: id, ...AgentFields.shape }).describe("An agent was saved."),
  agent_updated: z.object({ agentId: id, ...AgentFields.shape }).describe("An agent, whole, after a change."),
  agent_deleted: z.object({ agentId: id, name: z.string() }).describe("An agent was deleted."),
  tool_created: z.object(tool).describe("A tool was saved."),
  tool_updated: z.object(tool).describe("A tool's definition changed, so grants of the old one do not cover it."),
  tool_deleted: z.object({ toolId: id, name: z.string() }).describe("A tool was deleted."),
  flow_created: z.object(flow).describe("A flow was saved as a draft."),
  flow_updated: z.object(flow).describe("A flow's draft changed."),
  flow_published: z.object(flow).describe("A flow's draft became the definition that runs call."),
  flow_deleted: z.object({ flowId: id, name: z.string() }).describe("A flow was deleted."),

  integration_created: z.object(integration).describe("A REST API or a desktop was saved for task skills."),
  integration_updated: z.object(integration).describe("An integration's definition changed."),
  integration_deleted: z.object({ integrationId: id, name: z.string() }).describe("An integration was deleted."),
  context_graph_created: z.object(graph).describe("The states of a conversation were saved, with the skills of each."),
  context_graph_updated: z
    .object(graph)
    .describe("A graph's new version. A skill that leaves a state is revoked there."),
  context_graph_deleted: z.object({ contextGraphId: id, name: z.string() }).describe("A context graph was deleted."),
  service_created: z.object(service).describe("An agent was paired with a context graph."),
  service_updated: z.object(service).describe("A service, whole, after a change."),
  service_deleted: z.object({ serviceId: id, name: z.string() }).describe("A service was deleted."),

  standing_approval_created: z
    .object({
      standingApprovalId: id,
      agentId: id,
      ...skill,
      version: z.int(),
      digest: Digest,
      capabilities: z.array(Capability),
      approvalId: id.nullable(),
      expiresAt: Time.nullable(),
    })
    .describe("An agent may load one skill version, with these capabilities, without a pause."),
  standing_approval_deleted: z
    .object({ standingApprovalId: id, agentId: id, skillId: id })
    .describe("A standing approval was withdrawn, with the grants made under it."),

  proposal_submitted: z
    .object({
      ...proposal,
      outcome: ProposalOutcome,
      skillId: id.nullable(),
      baseVersion: z.int().nullable(),
      baseDetailDigest: Digest.nullable(),
      runKeyId: id.nullable().describe("The key that started the run, which may not review the proposal."),
      proposed: VersionSummary,
    })
    .describe("A proposal entered the review queue, or was published at once."),
  proposal_approved: z
    .object({ ...proposal, skillId: id, version: z.int(), reason: z.string().nullable() })
    .describe("A reviewer approved a proposal. The same commit publishes it."),
  proposal_rejected: z
    .object({ ...proposal, reason: z.string().nullable() })
    .describe("A reviewer rejected a proposal."),
};

export type CatalogEvent = EventOf<typeof catalogEvents>;
export type CatalogData<Type extends CatalogEvent["type"]> = z.infer<(typeof catalogEvents)[Type]>;
