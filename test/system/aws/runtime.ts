import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";

const LOOP = `
  const { parentPort, workerData } = require("node:worker_threads");
  import(workerData.url).then((bundle) => {
    parentPort.on("message", ({ event, context }) =>
      bundle[workerData.name](event, { ...context, getRemainingTimeInMillis: () => workerData.timeout * 1000 })
        .then((result) => ({ result }), (error) => ({ error: String(error.stack) }))
        .then((reply) => parentPort.postMessage({ ...reply, id: context.awsRequestId })));
    parentPort.postMessage("ready");
  });`;

/** One warm instance of a bundle, with only the given environment, and no node_modules within its reach. */
export async function startFunction(folder: string, configuration: any, env: Record<string, string>) {
  const { Handler, Timeout: timeout, FunctionName: functionName } = configuration;
  const [file, name] = Handler.split(".");
  const workerData = { url: pathToFileURL(`${folder}/${file}.mjs`).href, name, timeout };
  const worker = new Worker(LOOP, { eval: true, workerData, env, execArgv: [], stdout: true, stderr: true });
  const output: string[] = [];
  for (const input of [worker.stdout, worker.stderr])
    createInterface({ input }).on("line", (line) => output.push(line));
  await once(worker, "message");
  worker.on("message", (reply) => worker.emit(reply.id, reply));
  return {
    output,
    async invoke(event: unknown): Promise<any> {
      const awsRequestId = randomUUID();
      worker.postMessage({ event: JSON.parse(JSON.stringify(event)), context: { awsRequestId, functionName } });
      const [{ result, error }] = await once(worker, awsRequestId);
      if (error) throw new Error(error);
      return result;
    },
    stop: () => worker.terminate(),
  };
}

export type RunningFunction = Awaited<ReturnType<typeof startFunction>>;
