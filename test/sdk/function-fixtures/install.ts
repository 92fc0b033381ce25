import { copyFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { PACKAGE_BUNDLE } from "../../../scripts/package-bundle.js";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** Puts the package into a project's node_modules, split into chunks as `npm run build` splits it. */
export function install(project: string) {
  const home = join(project, "node_modules/skillgate");
  buildSync({
    absWorkingDir: ROOT,
    entryPoints: ["cli/commands/push.ts", "sdk/index.ts", "sdk/functions/index.ts", "sdk/functions/bridge.ts"],
    outdir: join(home, "dist"),
    outbase: ".",
    ...PACKAGE_BUNDLE,
  });
  copyFileSync(join(ROOT, "package.json"), join(home, "package.json"));
  symlinkSync(join(ROOT, "node_modules"), join(home, "node_modules"), "junction");
}

export function installTsx(project: string) {
  symlinkSync(join(ROOT, "node_modules/tsx"), join(project, "node_modules/tsx"), "junction");
}
