import type { BuildOptions } from "esbuild";

/** How the package's own code is bundled. Tests build with it too, so that they meet the same chunks. */
export const PACKAGE_BUNDLE = {
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
} satisfies BuildOptions;
