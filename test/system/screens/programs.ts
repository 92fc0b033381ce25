import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, vi } from "vitest";

const TMP = tmpdir();
export const PATIENTLY = { timeout: 60_000, interval: 50 };

/** Programs that a test starts, with a folder for their files. `close` ends each by its id. */
export function newBench() {
  const folder = mkdtempSync(join(TMP, "skillgate-bench-"));
  const children: ChildProcess[] = [];
  return {
    folder,
    start(program: string, args: string[], env: object = {}) {
      const child = spawn(program, args, {
        cwd: folder,
        detached: true,
        stdio: ["ignore", "ignore", "ignore", "pipe"],
        env: { PATH: `${process.env.PATH}:/usr/sbin`, HOME: folder, TMPDIR: folder, LANG: "C.UTF-8", ...env },
      });
      children.push(child);
      return child;
    },
    async close() {
      for (const child of children.reverse()) await stop(child);
      rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
export type Bench = ReturnType<typeof newBench>;

export async function stop(child: ChildProcess) {
  if (!child.pid || child.exitCode !== null || child.signalCode !== null) return;
  process.kill(-child.pid, "SIGTERM");
  const timer = setTimeout(() => process.kill(-child.pid!, "SIGKILL"), 5000);
  await once(child, "exit");
  clearTimeout(timer);
}

/** A self-signed certificate for 127.0.0.1, as cert.pem and key.pem in the folder. */
export function certify(folder: string) {
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", `${request} -keyout key.pem -out cert.pem`.split(" "), { cwd: folder, stdio: "ignore" });
  return { cert: readFileSync(join(folder, "cert.pem")), key: readFileSync(join(folder, "key.pem")) };
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export function listening(port: number) {
  return vi.waitFor(async () => {
    const socket = connect(port, "127.0.0.1");
    await once(socket, "connect").finally(() => socket.destroy());
  }, PATIENTLY);
}

/** A Chromium with an ordinary network, as a browser service would run it. */
export async function startRemoteChromium(bench: Bench) {
  const profile = join(bench.folder, "profile");
  const child = bench.start("chromium", [
    ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"],
    ...["--disable-component-update", "--disable-sync", "--remote-debugging-port=0", `--user-data-dir=${profile}`],
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    "about:blank",
  ]);
  const portFile = join(profile, "DevToolsActivePort");
  await vi.waitUntil(() => existsSync(portFile) && readFileSync(portFile, "utf8").includes("\n"), PATIENTLY);
  const url = `http://127.0.0.1:${readFileSync(portFile, "utf8").split("\n")[0]}`;
  const pages = async () => {
    const targets: any[] = await (await fetch(`${url}/json/list`)).json();
    return targets.filter(({ type }) => type === "page").map((page) => page.url);
  };
  return { url, pages, child };
}

/** Gives Skillgate a temporary folder of its own, and checks after each test that no file or process is left of it. */
export function useCleanRoom() {
  const folder = mkdtempSync(join(TMP, "skillgate-"));
  /** The command lines of the processes that name the folder or work in it. */
  const processes = () =>
    readdirSync("/proc").flatMap((pid) => {
      try {
        const line = readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
        return line.includes(folder) || readlinkSync(`/proc/${pid}/cwd`).startsWith(folder) ? [line] : [];
      } catch {
        return [];
      }
    });
  const left = () => [...readdirSync(folder).filter((name) => !name.startsWith("tsx-")), ...processes()];
  beforeAll(() => void vi.stubEnv("TMPDIR", folder));
  afterEach(() => vi.waitFor(() => expect(left()).toEqual([]), { timeout: 15_000 }));
  afterAll(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true, force: true });
  });
  return { folder, processes, left };
}
