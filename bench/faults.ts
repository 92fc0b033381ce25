// npm run faults [NAME…]. Each part throws if its promise is broken. Linux only, after npm run build.
import { failedWrites, fullDisk } from "./faults/disk.js";
import { limits } from "./faults/limits.js";
import { memory } from "./faults/memory.js";
import { stops } from "./faults/stops.js";
import { runParts } from "./rig/choose.js";

await runParts({
  kills: () => stops("SIGKILL", 100),
  drain: () => stops("SIGTERM", 10),
  "failed-writes": failedWrites,
  "full-disk": fullDisk,
  limits,
  memory,
});
