import { sha256Hex } from "../digest.js";
import type { Item, ItemKey, Platform } from "../platform/ports.js";
import { randomHex } from "./ids.js";
import { checkpointsPartition, payloadPrefix } from "./layout.js";

/** The name of a driven run's transcript. */
export const CONVERSATION = "conversation";

const LARGEST_IN_ITEM = 16 * 1024;
/** More saves than one worker makes, so that whoever loaded last outranks a worker that has not yet noticed. */
const TAKEOVER = 1_000_000;

/** The saved state of one model loop. It holds what end users said, so it lives with its run's payloads. */
export class Checkpoint<State> {
  readonly #key: ItemKey;
  #last: Item | undefined;
  #rank = 0;

  constructor(
    private readonly platform: Platform,
    private readonly workspaceId: string,
    private readonly runId: string,
    name: string,
  ) {
    this.#key = { partition: checkpointsPartition(workspaceId, runId), sort: `loop#${sha256Hex(name)}` };
  }

  /** Call it before the first save. */
  async load(): Promise<State | undefined> {
    this.#last = await this.platform.items.get(this.#key);
    this.#rank = (this.#last?.rank ?? 0) + TAKEOVER;
    if (!this.#last) return undefined;
    const { value: blob, aside } = this.#last;
    const bytes = aside === undefined ? await this.platform.blobs.get(blob) : Buffer.from(aside);
    // Starting afresh could repeat an effect.
    if (!bytes) throw new Error(`The checkpoint ${blob} is missing.`);
    return JSON.parse(Buffer.from(bytes).toString()) as State;
  }

  async save(state: State): Promise<void> {
    const text = JSON.stringify(state);
    const item = { ...this.#key, value: "", aside: text as string | undefined, rank: ++this.#rank };
    if (Buffer.byteLength(text) > LARGEST_IN_ITEM) {
      Object.assign(item, {
        value: `${payloadPrefix(this.workspaceId, this.runId)}loop-${randomHex()}`,
        aside: undefined,
      });
      await this.platform.blobs.put(item.value, Buffer.from(text));
    }
    await this.platform.items.putIfHigher(item);
    const before = this.#last;
    this.#last = item;
    // A write that was outranked has replaced nothing.
    if (before?.value && (await this.platform.items.get(this.#key))?.value !== before.value)
      await this.platform.blobs.delete(before.value);
  }

  async discard(): Promise<void> {
    const stored = await this.platform.items.get(this.#key);
    if (stored) await this.platform.items.delete(this.#key);
    for (const blob of new Set([stored?.value, this.#last?.value])) if (blob) await this.platform.blobs.delete(blob);
  }
}
