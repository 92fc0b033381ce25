import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import type { McpServerEntry } from "../../../sdk/functions/index.js";

/** The official client as an MCP host, closed with the test. `pin` is a protocol version after 2025-11-25. */
export async function hostOf(entry: McpServerEntry, { pin, cwd }: { pin?: string; cwd?: string } = {}) {
  const client = new Client({ name: "host", version: "1.0.0" }, pin ? { versionNegotiation: { mode: { pin } } } : {});
  const transport = new StdioClientTransport({ ...entry, cwd, stderr: "pipe" });
  const seen = { stderr: "", errors: [] as Error[] };
  transport.stderr!.on("data", (text) => (seen.stderr += text));
  client.onerror = (error) => seen.errors.push(error);
  onTestFinished(() => client.close());
  await client.connect(transport);
  const call = async (name: string, input?: Record<string, unknown>) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { text: (content[0] as { text: string }).text, isError };
  };
  return { client, seen, call };
}

export function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
