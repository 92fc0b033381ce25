import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";

/** Builds the console into `outDir`: index.html, and files under assets/ whose names change with their content. */
export async function buildConsole(outDir: string): Promise<void> {
  await build({
    root: fileURLToPath(new URL("../console", import.meta.url)),
    configFile: false,
    envDir: false,
    logLevel: "warn",
    // The same build whatever NODE_ENV is, as under a test runner.
    define: { "process.env.NODE_ENV": '"production"' },
    oxc: { jsx: { runtime: "automatic", development: false } },
    // With "worker", the Markdown parser does without a DOM.
    resolve: { conditions: ["module", "worker", "browser", "production"] },
    build: {
      outDir: resolve(outDir),
      emptyOutDir: true,
      // The content security policy allows no font in a data: URL.
      assetsInlineLimit: 0,
      // The first browsers with light-dark() and URL.canParse.
      target: ["chrome123", "firefox120", "safari17.5"],
      license: { fileName: "licenses.txt" },
      // "use client" means nothing where there is no rendering server.
      rolldownOptions: {
        onLog: (level, log, show) => (log.code === "MODULE_LEVEL_DIRECTIVE" ? undefined : show(level, log)),
      },
      reportCompressedSize: false,
      chunkSizeWarningLimit: 800,
    },
  });
}
