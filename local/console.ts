import { existsSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Response } from "../functions/api/responses.js";
import { CONSOLE_POLICY } from "../shared/console-policy.js";
import { Problem } from "../shared/problem.js";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
};
const INDEX = "/index.html";
/** Their names hold a hash of their content. */
const ASSETS = "/assets/";

/** The package's own build of the console, wherever in the package this module was bundled to. */
export function builtConsole(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "package.json")) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, "dist", "console");
}

/** What S3 and CloudFront do on AWS. A request only ever picks from the list of built files, never names a path. */
export function consolePages(folder: string): (url: string) => Promise<Response> {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const files = new Map(
    names.filter((name) => extname(name) !== "").map((name) => [`/${name.replaceAll(sep, "/")}`, join(folder, name)]),
  );
  return async (url) => {
    const path = url.split("?")[0] as string;
    // The page's own router handles every other path.
    const file = files.get(path) ?? (path.startsWith(ASSETS) ? undefined : files.get(INDEX));
    if (file === undefined) {
      throw new Problem(
        404,
        "not_found",
        files.has(INDEX) ? "There is no such file. Reload the page." : "The console is not built. Run npm run build.",
      );
    }
    const headers = {
      "content-type": TYPES[extname(file)] ?? "application/octet-stream",
      "content-security-policy": CONSOLE_POLICY,
      "x-content-type-options": "nosniff",
      "referrer-policy": "no-referrer",
      "cache-control": path.startsWith(ASSETS) ? "public, max-age=31536000, immutable" : "no-cache",
    };
    return { statusCode: 200, headers, body: await readFile(file, "base64"), isBase64Encoded: true };
  };
}
