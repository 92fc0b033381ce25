import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { anthropicWire, openaiWire, type SeenMessage, type Wire } from "./scripted-provider-wire.js";

export interface SeenRequest {
  protocol: "anthropic" | "openai";
  headers: IncomingHttpHeaders;
  /** As it was sent. */
  body: any;
  toolNames: string[];
  messages: SeenMessage[];
  /** The messages that are results of tools. */
  results: SeenMessage[];
}

/** Text, or calls with or without text, or an HTTP error. A call without an `id` gets a unique one. */
export type Reply =
  | string
  | { text?: string; calls: { name: string; input?: unknown; id?: string }[] }
  | { status: number; error: string };

/** A function may look at the request, or take its time. */
export type Line = Reply | ((request: SeenRequest) => Reply | Promise<Reply>);

export function callOf(name: string, input: unknown = {}, id?: string) {
  return { calls: [{ name, input, id }] };
}

const WIRES: Record<string, [SeenRequest["protocol"], Wire]> = {
  "/v1/messages": ["anthropic", anthropicWire],
  "/v1/chat/completions": ["openai", openaiWire],
};

/**
 * A model provider on loopback that speaks Anthropic's Messages and OpenAI's Chat Completions, streamed or not. It
 * answers from a script, in order, and refuses with 400 what the real ones refuse.
 */
export async function startProvider(...script: Line[]) {
  const requests: SeenRequest[] = [];
  const refusals: string[] = [];
  let ids = 0;

  const server = createServer(async (incoming, response) => {
    const send = (status: number, body: object) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const [protocol, wire] = WIRES[incoming.url!.split("?")[0]!] ?? [];
    if (!protocol || !wire) return send(404, openaiWire.error(`No route ${incoming.url}`));
    try {
      const body: any = await json(incoming);
      const fault = wire.fault(body) ?? toolFault(wire.tools(body)) ?? pairingFault(wire.messages(body));
      if (fault) throw new Error(fault);
      const messages = wire.messages(body);
      const toolNames = wire.tools(body).map(({ name }) => name);
      const results = messages.filter(({ role }) => role === "tool");
      const request = { protocol, headers: incoming.headers, body, toolNames, messages, results };
      requests.push(request);

      const line = script.shift();
      if (line === undefined) throw new Error("The script has no reply left.");
      const given = typeof line === "function" ? await line(request) : line;
      const reply = typeof given === "string" ? { text: given, calls: [] } : given;
      if ("error" in reply) return send(reply.status, wire.error(reply.error));
      const calls = reply.calls.map(({ name, input = {}, id = `call_${++ids}` }) => ({ id, name, input }));
      if (!body.stream) return send(200, wire.whole({ ...reply, calls }, body.model));
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const event of wire.events({ ...reply, calls }, body.model)) response.write(event);
      response.end();
    } catch (error) {
      refusals.push((error as Error).message);
      send(400, wire.error((error as Error).message));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    /** The base URL for Anthropic's own SDK. */
    origin,
    /** The base URL for every other client. */
    baseURL: `${origin}/v1`,
    /** Those that were not refused. */
    requests,
    refusals,
    get last() {
      return requests.at(-1)!;
    },
    /** Adds to the script. */
    say: (...lines: Line[]) => void script.push(...lines),
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

export type ScriptedProvider = Awaited<ReturnType<typeof startProvider>>;

function toolFault(tools: ReturnType<Wire["tools"]>) {
  const illegal = tools.find(({ name }) => !/^[a-zA-Z0-9_-]{1,64}$/.test(name ?? ""));
  if (illegal) return `The tool name "${illegal.name}" does not match ^[a-zA-Z0-9_-]{1,64}$.`;
  if (new Set(tools.map(({ name }) => name)).size < tools.length) return "Tool names must be unique.";
  const shapeless = tools.find(({ schema }) => schema && schema.type !== "object");
  return shapeless && `The schema of "${shapeless.name}" must have the type "object".`;
}

/** Each call's result comes straight after its reply, and no result comes anywhere else. */
function pairingFault(messages: SeenMessage[]) {
  let open: string[] = [];
  for (const { role, calls = [], callId = "" } of messages) {
    if (role === "tool") {
      if (!open.includes(callId)) return `The result for "${callId}" follows no such call.`;
      open.splice(open.indexOf(callId), 1);
    } else if (open.length > 0) break;
    else open = calls.map(({ id }) => id);
  }
  return open.length > 0 ? `The call "${open[0]}" has no result straight after it.` : undefined;
}
