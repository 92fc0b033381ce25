import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { certify, freePort, listening, newBench, PATIENTLY } from "./programs.js";

export const PASSWORD = "-p $w0rd";

/** TigerVNC at 1280 by 800 with notepad.tcl on it, for one test. */
export async function startVnc() {
  const bench = newBench();
  onTestFinished(bench.close);
  const [port, passwords, log] = [await freePort(), join(bench.folder, "passwd"), join(bench.folder, "log")];
  writeFileSync(passwords, execFileSync("tigervncpasswd", ["-f"], { input: `${PASSWORD}\n` }));
  const server = bench.start("Xtigervnc", [
    ...["-displayfd", "3", "-nolisten", "tcp", "-geometry", "1280x800", "-depth", "24"],
    ...["-interface", "127.0.0.1", "-rfbport", `${port}`, "-SecurityTypes", "VncAuth", "-PasswordFile", passwords],
  ]);
  const display = String((await once(server.stdio[3]!, "data"))[0]).trim();
  const env = { DISPLAY: `:${display}` };
  bench.start("wish", [fileURLToPath(new URL("notepad.tcl", import.meta.url)), log], env);
  const lines = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
  await vi.waitUntil(() => lines().includes("ready"), PATIENTLY);
  return { bench, port, server, display, env, events: () => lines().slice(1) };
}

/** xrdp in front of that desktop. It signs in to VNC with the password that the RDP client gave. */
export async function startXrdp() {
  const vnc = await startVnc();
  const { folder, start } = vnc.bench;
  const port = await freePort();
  certify(folder);
  const config = `[Globals]
ini_version=1
fork=true
port=tcp://127.0.0.1:${port}
security_layer=tls
certificate=${folder}/cert.pem
key_file=${folder}/key.pem
autorun=desk
allow_channels=true
max_bpp=32
use_fastpath=both
[Logging]
LogFile=${folder}/xrdp.log
EnableSyslog=false
[Channels]
cliprdr=true
[desk]
name=desk
lib=libvnc.so
ip=127.0.0.1
port=${vnc.port}
username=ask
password=ask
chansrvport=DISPLAY(${vnc.display})
`;
  writeFileSync(join(folder, "xrdp.ini"), config);
  start("xrdp-chansrv", [], { ...vnc.env, CHANSRV_LOG_PATH: folder });
  const server = start("xrdp", ["--nodaemon", "--config", join(folder, "xrdp.ini")]);
  await listening(port);
  return { ...vnc, port, server };
}

/** FreeRDP's server in front of that desktop, with network-level authentication as Windows has it. */
export async function startNla(username: string) {
  const vnc = await startVnc();
  const [port, accounts] = [await freePort(), join(vnc.bench.folder, "sam")];
  writeFileSync(accounts, execFileSync("winpr-hash", ["-u", username, "-p", PASSWORD, "-f", "sam"]));
  const args = [`/port:${port}`, "/bind-address:127.0.0.1", "/sec:nla", `/sam-file:${accounts}`];
  const server = vnc.bench.start("freerdp-shadow-cli", args, vnc.env);
  await listening(port);
  return { ...vnc, port, server };
}
