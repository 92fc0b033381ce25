import type { Command } from "commander";
import type { Settings } from "../../shared/contract/access.js";
import { answer, type Context } from "../answer.js";
import { clientCommand, group } from "../command.js";
import { fields } from "../output/layout.js";

const SET_HELP = `
Settings:
  autoPublish             true or false
  allowSelfReview         true or false
  approvalTimeoutSeconds  1 to 2592000 (30 days)
  payloadRetentionDays    a number, or null to keep payloads`;

export function addSettings(program: Command): void {
  const settings = group(program, "settings", "Show and change the workspace's settings");
  clientCommand(settings, "show", "Show the settings", true).action(
    answer(({ client }: Context): Promise<Settings> => client.settings.get(), describe),
  );
  clientCommand(settings, "set <name=value...>", "Change settings")
    .addHelpText("after", SET_HELP)
    .action(answer(set, describe));
}

function set({ client }: Context, pairs: string[]): Promise<Settings> {
  return client.settings.update(Object.fromEntries(pairs.map(parsePair)));
}

function parsePair(pair: string): [string, unknown] {
  const [, name, value] = /^([^=]+)=(true|false|null|0|[1-9]\d*)$/.exec(pair) ?? [];
  if (name && value) return [name, JSON.parse(value)];
  throw new Error(`"${pair}" is not NAME=VALUE with true, false, null or a whole number, such as autoPublish=true.`);
}

function describe(settings: Settings): string {
  return fields({ ...settings, payloadRetentionDays: settings.payloadRetentionDays ?? "null" });
}
