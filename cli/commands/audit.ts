import type { Command } from "commander";
import type { Checkpoint } from "../../shared/contract/audit.js";
import { answer, type Context, clientCommand, group } from "../command.js";
import { visibleJson } from "../output/visible.js";

export function addAudit(program: Command): void {
  const audit = group(program, "audit", "Export the log, verify it, and ask who could do what");
  clientCommand(audit, "checkpoint", "Print the signed size and root hash of the log, to be saved").action(
    answer(
      ({ client }: Context): Promise<Checkpoint> => client.audit.checkpoint(),
      (checkpoint: Checkpoint): string => visibleJson(checkpoint, 2),
    ),
  );
}
