import { type Command, Option } from "commander";
import type { Listing } from "../../sdk/listing.js";
import type {
  Skill,
  SkillDetail,
  SkillReferences,
  SkillVersion,
  SkillVersionDetail,
  WithdrawnVersion,
} from "../../shared/contract/skills.js";
import { answer, answerDelete, answerList, type Context, type Paging } from "../answer.js";
import { clientCommand, group, listCommand } from "../command.js";
import { OWNERS_OPTION, wholeNumber } from "../input/values.js";
import { brief, fields, sections, table } from "../output/layout.js";
import { agentNames } from "../output/names.js";
import { describeDiff } from "../output/skill-diff.js";
import { describeSkill, skillState, sourceName } from "../output/skills.js";
import { describeInReview, inReview } from "../output/waiting.js";
import type { SkillDiff } from "../upstream/diff.js";
import { addSkillInspection } from "./skill-inspection.js";

type AtVersion = Context<{ version?: number; review?: boolean; reason?: string }>;
type Filtered = Context<Partial<Pick<Skill, "status" | "kind">> & { search?: string }>;

export function addSkills(program: Command): void {
  const skills = group(program, "skills", "List, publish, switch off and delete skills");
  listCommand(skills, "List the skills")
    .option("--search <words>", "only skills whose slug or description has all these words")
    .addOption(new Option("--status <status>", "only these").choices(["draft", "published"]))
    .addOption(new Option("--kind <kind>", "only these").choices(["instructions", "task"]))
    .action(answerList(list, { slug: "slug", state: skillState, trust: "trustLevel", description }));
  clientCommand(skills, "show <skill>", "Show one skill, by slug or id")
    .option("--version <n>", "this version (default: the newest)", wholeNumber)
    .action(answer(show, describeSkill));
  listCommand(skills, "List a skill's versions", "versions <skill>").action(
    answerList(
      ({ client }: Context, paging: Paging, id: string): Listing<SkillVersion> => client.skills.versions(id, paging),
      {
        version: "version",
        published: versionState,
        created: "createdAt",
        digest: ({ digest }: SkillVersion): string => digest.slice(0, 19),
        source: ({ source }: SkillVersion): string => sourceName(source),
      },
    ),
  );
  addSkillInspection(skills);
  clientCommand(skills, "diff <skill>", "Show what differs between two versions")
    .argument("[from]", "the earlier version (default: the published one)", wholeNumber)
    .argument("[to]", "the later version (default: the newest)", wholeNumber)
    .action(answer(diff, describeDiff));
  clientCommand(skills, "publish <skill>", "Make a version the one that agents load")
    .option("--version <n>", "this version (default: the newest)", wholeNumber)
    .option("--review", "open a proposal, even if no policy asks for one")
    .action(answer(publish, published));
  clientCommand(skills, "rollback <skill>", "Publish an earlier version again")
    .requiredOption("--version <n>", 'the version to go back to; see "skills versions"', wholeNumber)
    .action(answer(publish, published));
  clientCommand(skills, "withdraw <skill> [version]", "Take one version from every agent, for good")
    .option("--version <n>", "the version; or give it after the skill", wholeNumber)
    .option("--reason <text>", "your reason, which is kept in the log")
    .action(answer(withdraw, describeWithdrawal));
  clientCommand(skills, "enable <skill>", "Enable a skill again").action(
    answer(({ client }: Context, id: string): Promise<SkillDetail> => client.skills.setEnabled(id, true), changed),
  );
  clientCommand(skills, "disable <skill>", "Disable a skill, which revokes what it granted").action(
    answer(({ client }: Context, id: string): Promise<SkillDetail> => client.skills.setEnabled(id, false), changed),
  );
  clientCommand(skills, "update <skill>", "Change a skill's owners")
    .requiredOption(...OWNERS_OPTION)
    .action(answer(setOwners, describeOwners));
  clientCommand(skills, "references <skill>", "Show what uses a skill").action(
    answer(({ client }: Context, id: string): Promise<SkillReferences> => client.skills.references(id), describeUsers),
  );
  clientCommand(skills, "delete <skill>", "Delete a skill; its history stays in the log")
    .option("--force", "unbind it first")
    .action(answerDelete(remove, "Deleted skill"));
}

function list({ client, options: { search, status, kind } }: Filtered, paging: Paging): Listing<Skill> {
  return client.skills.list({ ...paging, search, status, kind });
}

function show({ client, options: { version } }: AtVersion, id: string): Promise<SkillDetail | SkillVersionDetail> {
  return version === undefined ? client.skills.get(id) : client.skills.version(id, version);
}

function publish({ client, options: { version, review } }: AtVersion, id: string): Promise<SkillDetail> {
  return client.skills.publish(id, { version, review });
}

function published(skill: SkillDetail, { options }: AtVersion): string {
  const waiting = inReview(skill, options.version);
  return waiting ? describeInReview(waiting) : changed(skill);
}

/** It cannot be undone, so the version has no default. */
function withdraw({ client, options }: AtVersion, id: string, given?: string): Promise<WithdrawnVersion> {
  const version = given === undefined ? options.version : wholeNumber(given);
  if (version === undefined || version !== (options.version ?? version)) {
    throw new Error('Name one version to withdraw, as in --version 2. "skillgate skills versions" lists them.');
  }
  return client.skills.withdraw(id, version, { reason: options.reason });
}

async function describeWithdrawal(
  { affectedAgentIds, copies = [] }: WithdrawnVersion,
  { client }: Context,
): Promise<string> {
  const nameOf = await agentNames(client);
  const names = affectedAgentIds.map((agentId) => nameOf({ agentId }));
  const agents =
    names.length === 0
      ? "No agent was being offered it."
      : `These agents lack the skill until another version is published or pinned: ${names.join(", ")}.`;
  const others = copies.map(({ slug, version, withdrawn }: (typeof copies)[number]): string => {
    const fate = withdrawn ? "and is withdrawn too" : "and is NOT withdrawn. Ask its owners, or an administrator";
    return `${slug} version ${version} has the same files, ${fate}.`;
  });
  return [`The version is withdrawn. ${agents}`, ...others].join("\n");
}

function versionState({ published, withdrawn, proposalStatus }: SkillVersion): string | undefined {
  return published ? "yes" : withdrawn ? "withdrawn" : proposalStatus;
}

async function diff({ client }: Context, id: string, from?: number, to?: number): Promise<SkillDiff> {
  const { diffSkill } = await import("../upstream/diff.js");
  return diffSkill(client, id, from, to);
}

function setOwners({ client, options }: Context<{ owners: string[] }>, id: string): Promise<SkillDetail> {
  return client.skills.setOwners(id, options.owners);
}

function describeOwners({ slug, owners }: Skill): string {
  return owners.length > 0 ? `${slug} belongs to ${owners.join(", ")}.` : `${slug} has no owners.`;
}

function remove({ client, options: { force } }: Context<{ force?: boolean }>, id: string): Promise<void> {
  return client.skills.delete(id, { force });
}

function description(skill: Skill): string {
  return brief(skill.description);
}

function changed(skill: Skill): string {
  return `${skill.slug} is now: ${skillState(skill)}.`;
}

async function describeUsers({ slug, bindings, standingApprovalIds, dependents }: SkillReferences): Promise<string> {
  const others = dependents.filter(({ kind }) => kind !== "agent" && kind !== "standing_approval");
  const users = sections(
    bindings.length > 0 && (await table(bindings, { agent: "agentName", binding: "id", pinned: "version" })),
    fields({ "Standing approvals": standingApprovalIds }),
    others.length > 0 && (await table(others, { kind: "kind", name: "name", id: "id" })),
  );
  return users || `Nothing uses ${slug}.`;
}
