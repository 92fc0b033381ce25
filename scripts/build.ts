import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "esbuild";
import { buildConsole } from "./build-console.js";
import { buildLambdaBundles } from "./lambda-bundles.js";
import { PACKAGE_BUNDLE } from "./package-bundle.js";

rmSync("dist", { recursive: true, force: true });

await build({
  entryPoints: ["cli/main.ts", "sdk/index.ts", "sdk/client.ts", "sdk/functions/bridge.ts", "infra/index.ts"],
  outdir: "dist",
  outbase: ".",
  ...PACKAGE_BUNDLE,
  logLevel: "warning",
});

await Promise.all([buildLambdaBundles("dist/lambda"), buildConsole("dist/console")]);

execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], { stdio: "inherit" });
