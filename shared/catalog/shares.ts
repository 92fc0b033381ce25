import { sha256Hex } from "../digest.js";
import type { Stamp } from "../fold.js";
import type { CatalogEvent } from "./events.js";
import type { Agent, Catalog, Share } from "./state.js";
import { insert, known, remove } from "./table.js";

const LONGEST_NAME = 64;
const HASH_LENGTH = 6;

export function createShare(shareId: string, agent: Agent, hash: string): CatalogEvent[] {
  return [{ type: "share_created", data: { shareId, agentId: agent.id, hash } }];
}

export function deleteShare({ id, agentId }: Share): CatalogEvent[] {
  return [{ type: "share_deleted", data: { shareId: id, agentId } }];
}

/** A slug as the open skill format allows it. Where that name is another slug's, a hash keeps the two apart. */
function conformingName(slug: string, taken: Map<string, string>): string {
  const hyphenated = (text: string): string => text.replace(/[_-]+/g, "-").replace(/-$/, "");
  let name = hyphenated(slug);
  const start = hyphenated(name.slice(0, LONGEST_NAME - HASH_LENGTH - 1));
  for (let hash = sha256Hex(slug); taken.has(name); hash = sha256Hex(hash)) {
    name = `${start}-${hash.slice(0, HASH_LENGTH)}`;
  }
  return name;
}

export function evolveShares({ shares, conformingNames }: Catalog, event: CatalogEvent, stamp: Stamp): void {
  if (event.type === "share_created") {
    const { shareId: id, agentId, hash } = event.data;
    insert(shares, { id, agentId, hash, createdAt: stamp.at }, hash);
  } else if (event.type === "share_deleted") {
    remove(shares, event.data.shareId, known(shares, event.data.shareId).hash);
  } else if (event.type === "skill_created" && !conformingNames.byId.has(event.data.slug)) {
    const name = conformingName(event.data.slug, conformingNames.idByName);
    insert(conformingNames, { id: event.data.slug, name }, name);
  } else if (event.type === "agent_deleted") {
    for (const { id, agentId, hash } of shares.byId.values())
      if (agentId === event.data.agentId) remove(shares, id, hash);
  }
}
