import { explain } from "./output/failure.js";
import { createProgram } from "./program.js";

function fail(error: unknown): void {
  process.exitCode = 1;
  process.stderr.write(`skillgate: ${explain(error)}\n`);
}

// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException): void => {
  if (error.code !== "EPIPE") fail(error);
});
process.stderr.on("error", (): void => {});

// Not awaited: a lazily loaded chunk may import this module, and would wait for it for ever.
createProgram().parseAsync().catch(fail);
