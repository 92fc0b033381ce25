import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Caller } from "../rig/http.js";
import { inFolder, startNode, withServer } from "../rig/processes.js";
import { caughtUp, load, openShop, startRuns, wholePause } from "../rig/shop.js";
import { rateOf, sideBySide } from "../rig/timing.js";

const SECONDS = 6;
const ROUNDS = 5;
const BENCH: string = fileURLToPath(new URL("..", import.meta.url));

const compared = ([ours, theirs]: [number, number], peer: string): string =>
  `${ours.toFixed(0)} a second against ${theirs.toFixed(0)} for ${peer}: ${(ours / theirs).toFixed(2)}x`;

export function loads(): Promise<string> {
  return withServer(async (server, folder) => {
    const shop = await openShop(server);
    const runs = await startRuns(shop, 1000);
    writeFileSync(join(folder, "reply.json"), await load(shop.agent, runs));
    const bare = await startNode<{ url: string }>(["--import", "tsx", join(BENCH, "rig/bare-server.ts"), folder]);
    const yardstick = new Caller(bare.line.url, shop.agent.key);
    const rates = await sideBySide(
      ROUNDS,
      () =>
        rateOf(
          SECONDS,
          32,
          () => load(shop.agent, runs),
          () => caughtUp(shop),
        ),
      () => rateOf(SECONDS, 32, () => load(yardstick, runs)),
    ).finally(() => bare.stop());
    return compared(rates, "the bare server");
  });
}

export function pauses(): Promise<string> {
  if (!existsSync(join(BENCH, "node_modules"))) execFileSync("npm", ["ci"], { cwd: BENCH, stdio: "inherit" });
  const langGraph = (): Promise<number> =>
    inFolder(async (folder) => {
      const args = ["--import", "tsx", join(BENCH, "peers/langgraph.ts"), folder, String(SECONDS), "16"];
      const peer = await startNode<{ rate: number }>(args, {
        LANGSMITH_TRACING: "false",
        LANGCHAIN_TRACING_V2: "false",
      });
      await peer.stop();
      return peer.line.rate;
    });
  return withServer(async (server) => {
    const shop = await openShop(server);
    const ours = (): Promise<number> =>
      rateOf(
        SECONDS,
        16,
        () => wholePause(shop),
        () => caughtUp(shop),
      );
    return compared(await sideBySide(ROUNDS, ours, langGraph), "LangGraph.js");
  });
}
