import type { Skillgate } from "../../sdk/client.js";
import { SkillgateError } from "../../sdk/error.js";
import { note } from "./print.js";

type Kind = "agent" | "skill";

/** A filter with a mistyped name matches nothing, which would otherwise read as if nothing had happened. */
export async function warnOfUnknownFilters(client: Skillgate, filters: Partial<Record<Kind, string>>): Promise<void> {
  for (const kind of ["agent", "skill"] as const) {
    const name = filters[kind];
    if (name && (await isUnknown(client, kind, name))) {
      note(`Warning: No ${kind} ${JSON.stringify(name)} was found. Check the name, or give its id.`);
    }
  }
}

/** Only the log knows of one that was deleted. A key may be able to read just one of the two, or neither. */
async function isUnknown(client: Skillgate, kind: Kind, name: string): Promise<boolean> {
  const exists = await client[`${kind}s`].get(name).then(() => true, answerIn);
  if (exists) return false;
  const created = client.events.read({ type: `${kind}_created`, [`${kind}Id`]: name, limit: 1 });
  const existed = await created.next().then(({ done }) => !done, answerIn);
  return (existed ?? exists) === false;
}

/** False for "not found", and undefined if the key may not ask. */
function answerIn(error: unknown): false | undefined {
  if (!(error instanceof SkillgateError)) throw error;
  return error.status === 404 ? false : undefined;
}
