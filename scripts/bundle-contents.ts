import type { Metafile } from "esbuild";

export const API_BUNDLE_BYTES = 1_500_000;

/** By the path of a source file, so that the project's own code counts as well as packages. */
const KEPT_FROM_THE_API: Record<string, RegExp> = {
  model: /node_modules\/(ai|@ai-sdk|@anthropic-ai|openai|@google\/genai|@aws-sdk\/client-bedrock[^/]*)\//,
  browser: /node_modules\/(playwright[^/]*|@playwright|puppeteer[^/]*|@sparticuz|chromium-bidi)\//,
  CDK: /node_modules\/(aws-cdk[^/]*|@aws-cdk|constructs|cdk-nag)\/|^infra\//,
  SQLite: /node_modules\/@photostructure\/|^shared\/platform\/embedded\//,
  worker: /^functions\/worker\/(?!triggers\.ts)/,
};

interface Contents {
  /** Of every file, those that are loaded only on demand among them. */
  bytes: number;
  /** Bytes by package, largest first. */
  packages: [string, number][];
  /** The kinds of code in it that the API must not have. */
  heavy: string[];
}

export function contentsOf({ outputs }: Metafile): Contents {
  const files = Object.values(outputs);
  const sources = files.flatMap(({ inputs }) => Object.entries(inputs)).filter(([, input]) => input.bytesInOutput > 0);
  // A package that is left out of the bundle is still loaded by it.
  const external = files.flatMap(({ imports }) => imports.filter((each) => each.external));
  const paths = [...sources.map(([path]) => path), ...external.map(({ path }) => `node_modules/${path}/`)];
  const packages = new Map<string, number>();
  for (const [path, { bytesInOutput }] of sources) {
    const name = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? "skillgate";
    packages.set(name, (packages.get(name) ?? 0) + bytesInOutput);
  }
  return {
    bytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
    packages: [...packages].sort(([, a], [, b]) => b - a),
    heavy: Object.entries(KEPT_FROM_THE_API)
      .filter(([, pattern]) => paths.some((path) => pattern.test(path)))
      .map(([kind]) => kind),
  };
}
