import * as z from "zod";

// The parts that several stored events have in common. Some look like schemas in shared/contract, and are separate on
// purpose: the API may gain a required field or a lower limit, while an event that was stored must stay valid for ever.

export const id = z.string();
/** Name its field `hash` unless a blob is stored under it: `check` and audit exports look for the blob of each `…digest`. */
export const Digest = z.string().regex(/^sha256:[0-9a-f]{64}$/, "must be sha256: and 64 lower-case hex digits");
export const Time = z.iso.datetime();

export const Actor = z.object({
  type: z.enum(["key", "system"]),
  keyId: z.string().optional(),
  principal: z.string().optional(),
  agentId: z.string().optional(),
  personId: z.string().optional(),
});
export type Actor = z.infer<typeof Actor>;

export const ToolType = z.enum(["client", "http", "mcp"]);
export const ProposalOutcome = z.enum(["pending_review", "auto_published"]);

const Source = z.discriminatedUnion("type", [
  z.object({ type: z.literal("api") }),
  z.object({ type: z.literal("path"), path: z.string() }),
  z.object({
    type: z.literal("git"),
    url: z.string(),
    commit: z.string(),
    ref: z.string().optional(),
    path: z.string().optional(),
  }),
  z.object({ type: z.literal("proposal"), proposalId: id }),
]);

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
  tier: z.enum(["direct", "orchestrated", "autonomous", "browser", "computer_use"]),
  approvalRequired: z.boolean(),
  delivery: z.enum(["interrupt", "queue"]),
  hasTools: z.boolean().describe("Whether it has tools, a browser or a desktop."),
  integrationIds: z.array(id),
  savedTools: z.array(z.string()).describe("The names of the saved tools that its static tools stand for."),
});
export type TaskSummary = z.infer<typeof TaskSummary>;

/** What the rules need to know about a skill version. The rest is in the blobs that it names. */
export const VersionSummary = z.object({
  digest: Digest.describe("The blob of its file list."),
  bodyDigest: Digest,
  detailDigest: Digest.describe("The blob of its frontmatter, capabilities and file sizes."),
  description: z.string(),
  trustLevel: z.enum(["org", "imported", "community"]),
  fileCount: z.int().describe("Files beside SKILL.md."),
  needs: Needs,
  source: Source,
  prefix: z.string().optional().describe("What an import put before the name in SKILL.md to make the slug."),
  warnings: z.array(z.object({ code: z.string(), message: z.string() })),
  task: TaskSummary.optional().describe("For a task skill, whose definition is the blob at bodyDigest."),
});
export type VersionSummary = z.infer<typeof VersionSummary>;

export const Capability = z.object({
  id: id.nullable().describe("The saved tool, flow, agent or task skill; null for an inline tool or a shell."),
  name: z.string(),
  kind: z.enum(["client", "http", "mcp", "flow", "agent", "task", "message", "shell"]),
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

/** The skill version that a load hands over. */
export const LoadedVersion = z.object({
  skillId: id,
  slug: z.string(),
  version: z.int(),
  digest: Digest,
  bodyDigest: Digest,
  detailDigest: Digest,
  fileCount: z.int(),
});
export type LoadedVersion = z.infer<typeof LoadedVersion>;
