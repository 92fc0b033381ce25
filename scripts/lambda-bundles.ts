import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Metafile } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** `functions/api/lambda.ts` is the bundle `api`, and `functions/relay/sweep-lambda.ts` is `sweep`. */
function entryPoints(): { in: string; out: string }[] {
  return readdirSync(join(ROOT, "functions"), { recursive: true, encoding: "utf8" }).flatMap((path) => {
    const entry = /^(?:(.+)-)?lambda\.ts$/.exec(basename(path));
    return entry ? [{ in: join("functions", path), out: `${entry[1] ?? dirname(path)}/index` }] : [];
  });
}

/** Writes `<folder>/<name>/index.mjs` for each function, with the AWS SDK inside: the runtime's copy changes unannounced. */
export async function buildLambdaBundles(folder: string): Promise<Metafile> {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: entryPoints(),
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    minify: true,
    platform: "node",
    format: "esm",
    // Lambda runs Node 24, but the tests run these same bundles on the oldest Node that the package supports.
    target: "node20",
    // Only the SDK's ES modules can be pruned to the commands that are used.
    mainFields: ["module", "main"],
    // Bundled CommonJS packages still require Node's own modules.
    banner: { js: 'import{createRequire as __require}from"node:module";const require=__require(import.meta.url);' },
    metafile: true,
    logLevel: "warning",
  });
  return metafile;
}
