import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export const REGION = "us-east-1";
export const ACCOUNT = "123456789012";

/** Options for an SDK client. */
export function connectionTo(endpoint: string) {
  return { endpoint, region: REGION, credentials: { accessKeyId: "deployer", secretAccessKey: "unused" } };
}

/** Its Step Functions engine sends each task's request to `taskPort`. */
export async function startMoto(taskPort: number) {
  const child = spawn("moto_server", ["--host", "127.0.0.1", "--port", "0"], {
    env: { ...process.env, MOTO_PORT: String(taskPort) },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const url = await new Promise<string>((resolve, reject) => {
    child.on("error", (cause) => reject(new Error("moto_server did not start: source .ci/install/moto.sh", { cause })));
    child.on("exit", (status) => reject(new Error(`moto_server exited with ${status}`)));
    createInterface({ input: child.stderr }).on("line", (line) => {
      if (process.env.MOTO_LOG) console.error(line);
      const address = /Running on (http:\/\/127\.0\.0\.1:\d+)/.exec(line);
      if (address) resolve(address[1]!);
    });
  });
  const post = async (path: string, body: object) => {
    const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    const { ok, status } = await fetch(`${url}/moto-api/${path}`, init);
    if (!ok) throw new Error(`moto answered ${status} to ${path}`);
  };
  return {
    url,
    reset: () => post("reset", {}),
    engine: (on: boolean) => post("config", { stepfunctions: { execute_state_machine: on } }),
    async stop() {
      child.kill("SIGKILL");
      await once(child, "exit");
    },
  };
}

export type Moto = Awaited<ReturnType<typeof startMoto>>;
