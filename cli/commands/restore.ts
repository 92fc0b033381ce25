import { type Command, Option } from "commander";
import { siteFlags, storeCommand } from "../backup/flags.js";
import { dataFolder } from "../connection.js";
import { note, print } from "../output/print.js";

export function addRestore(program: Command): void {
  storeCommand(
    program,
    "restore <file>",
    "Restore a backup into a data folder or a stack that does not have that workspace yet",
  )
    .option("--secrets-key <file>", "the key file that decrypts its secrets (default: the one used for the backup)")
    .addOption(new Option("--without-secrets", "leave its secrets and signing key out").conflicts("secretsKey"))
    .action(run);
}

async function run(file: string, _: unknown, command: Command): Promise<void> {
  const flags = siteFlags(command, { viaApi: false });
  const { restoreBackup } = await import("../backup/put-back.js");
  const { secretLabel } = await import("../../shared/store/layout.js");
  const { header, secrets } = await restoreBackup(file, flags);
  const { workspaceId, size, rootHash } = header;
  const missingSecrets = flags.withoutSecrets ? secrets.map(({ name }) => secretLabel(name)) : [];
  if (missingSecrets.length > 0) note(`These secrets were left out: ${missingSecrets.join(", ")}.`);
  const done = { workspaceId, size, rootHash, missingSecrets };
  await print(
    flags,
    done,
    (): string =>
      `Restored ${workspaceId} into ${flags.stack ?? dataFolder(flags)}: ${size} events, root hash ${rootHash}.`,
  );
}
