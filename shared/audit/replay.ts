import type { Capability } from "../catalog/events.js";
import type { LedgerEvent } from "../contract/events.js";
import { CATALOG } from "../ledger/commit.js";
import { LIMITS } from "../limits.js";
import { finding, type Verdict } from "./finding.js";
import { emptyHistory } from "./history.js";
import type { OpenRun } from "./open-run.js";
import { recordCatalog } from "./record-catalog.js";
import { judgeCatalogReview, judgeReviewer, LONGEST_REQUEST_MS } from "./reviews.js";
import { followRun } from "./run-events.js";

/** The events that give an agent something. Others may still follow a run's finish, as its calls end. */
const GIVING = new Set([
  "agent_skill_loaded",
  "skill_file_read",
  "approval_requested",
  "call_authorized",
  "call_queued",
  "call_started",
]);

/** Reads a log in order, and says of each event whether what came before it authorised it. */
export class Replay {
  readonly #history = emptyHistory();
  readonly #runs = new Map<string, OpenRun>();
  /** By run and call. The child's start may be relayed after its parent's end, so these outlive their run. */
  readonly #subagentCalls = new Map<string, Pick<OpenRun, "agentId" | "keyId" | "depth">>();
  /** By pending proposal: the key that may not review it. */
  readonly #proposers = new Map<string, string | null>();
  readonly #shared = new Map<string, unknown>();

  next(event: LedgerEvent): Verdict {
    return event.stream === CATALOG ? this.#catalogEvent(event) : this.#runEvent(event);
  }

  #catalogEvent(event: LedgerEvent): Verdict {
    const newest = this.#history.times.length;
    if (![newest, newest + 1].includes(event.streamVersion) || event.catalogVersion !== event.streamVersion) {
      return finding("out_of_sequence", `it has catalog version ${event.streamVersion}, after ${newest}`);
    }
    if ("callId" in event.data) return finding("out_of_sequence", "it belongs in a run, not in the catalog");
    recordCatalog(this.#history, event);
    if (event.type === "proposal_submitted" && event.data.outcome === "pending_review") {
      this.#proposers.set(event.data.proposalId, event.data.runKeyId);
    } else if (event.type === "proposal_approved" || event.type === "proposal_rejected") {
      const proposer = this.#proposers.get(event.data.proposalId) ?? null;
      this.#proposers.delete(event.data.proposalId);
      if (event.type === "proposal_approved") return judgeReviewer(this.#history, event, proposer);
    }
    return judgeCatalogReview(this.#history, event);
  }

  #runEvent(event: LedgerEvent): Verdict {
    const { stream, streamVersion, catalogVersion } = event;
    if (catalogVersion > this.#history.times.length) {
      return finding("out_of_sequence", `it names catalog version ${catalogVersion}, which the log had not reached`);
    }
    const run = this.#runs.get(stream);
    if (!run && event.type === "run_started") return this.#start(event);
    if (!run)
      return GIVING.has(event.type) ? finding("no_open_run", "the run had not started, or had finished") : undefined;

    const misplaced = this.#misplaced(run, event);
    run.streamVersion = streamVersion;
    run.catalogVersion = catalogVersion;
    if (event.type === "run_finished") this.#runs.delete(stream);
    const verdict = followRun(this.#history, run, event, this.#share);
    if (event.type === "call_queued" && event.data.capability.kind === "agent" && !verdict) {
      const child = { agentId: this.#share(event.data.capability.id ?? ""), keyId: run.keyId, depth: run.depth + 1 };
      this.#subagentCalls.set(JSON.stringify([stream, event.data.callId]), child);
    }
    return misplaced ?? verdict;
  }

  #misplaced(run: OpenRun, { type, data, stream, streamVersion, catalogVersion, at }: LedgerEvent): Verdict {
    if (type === "run_started" || ![0, 1].includes(streamVersion - run.streamVersion)) {
      return finding("out_of_sequence", `it is commit ${streamVersion} of the run, after ${run.streamVersion}`);
    }
    if (("runId" in data && data.runId !== stream) || ("agentId" in data && data.agentId !== run.agentId)) {
      return finding("out_of_sequence", "it names another run or agent than its stream's");
    }
    const replacedAt = this.#history.times[catalogVersion];
    const isLate = replacedAt !== undefined && GIVING.has(type) && Date.parse(at) - replacedAt > LONGEST_REQUEST_MS;
    if (isLate || catalogVersion < run.catalogVersion) {
      return finding("stale_catalog", `it was decided on catalog version ${catalogVersion}, which was out of date`);
    }
    return undefined;
  }

  #start({ data, stream, streamVersion, catalogVersion, actor }: LedgerEvent<"run_started">): Verdict {
    const { agentId, parent, place } = data;
    const keyId = parent ? parent.keyId : (actor.keyId ?? null);
    this.#runs.set(stream, {
      agentId: this.#share(agentId),
      place,
      keyId: keyId && this.#share(keyId),
      depth: parent?.depth ?? 0,
      turn: 1,
      streamVersion,
      catalogVersion,
      loads: undefined,
      waiting: undefined,
    });
    if (streamVersion !== 1) return finding("out_of_sequence", "it is not the run's first commit");
    if (!parent) {
      const keptTo = this.#history.keys.get(keyId ?? "")?.agentId ?? agentId;
      return keptTo === agentId ? undefined : finding("missing_scope", `its key is for ${keptTo} alone`);
    }
    const call = JSON.stringify([parent.runId, parent.callId]);
    const asked = this.#subagentCalls.get(call);
    this.#subagentCalls.delete(call);
    const isAsked = asked?.agentId === agentId && asked.keyId === keyId && asked.depth === parent.depth;
    if (isAsked && parent.depth <= LIMITS.subagentDepth) return undefined;
    return finding("no_parent_call", `no authorised call of ${parent.runId} started this subagent, at this depth`);
  }

  readonly #share = <T extends string | Capability[]>(value: T): T => {
    const key = typeof value === "string" ? value : JSON.stringify(value);
    if (!this.#shared.has(key)) this.#shared.set(key, value);
    return this.#shared.get(key) as T;
  };
}
