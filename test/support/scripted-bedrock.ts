import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Line, SeenRequest } from "./scripted-provider.js";
import type { SeenMessage } from "./scripted-provider-wire.js";

const textOf = (blocks: any[]) => blocks.map((block) => block.text ?? "").join("");

function messagesOf(body: any): SeenMessage[] {
  const system = body.system?.length ? [{ role: "system", text: textOf(body.system) }] : [];
  const rest = body.messages.flatMap(({ role, content }: any) => {
    if (role === "assistant") {
      const uses = content.flatMap((block: any) => block.toolUse ?? []);
      return {
        role,
        text: textOf(content),
        calls: uses.map(({ toolUseId, ...use }: any) => ({ id: toolUseId, ...use })),
      };
    }
    return content.flatMap(({ toolResult, text }: any) => {
      if (toolResult) return { role: "tool", text: textOf(toolResult.content), callId: toolResult.toolUseId };
      return text === undefined ? [] : { role, text };
    });
  });
  return [...system, ...rest];
}

/** The rules of Converse that a loop could break. */
function faultOf({ messages, toolConfig }: any) {
  const ids = (message: any, kind: string): string[] =>
    (message?.content ?? []).flatMap((block: any) => block[kind]?.toolUseId ?? []);
  const uses = messages.flatMap((message: any) => ids(message, "toolUse"));
  if (new Set(uses).size < uses.length) return "The toolUse blocks contain duplicate Ids.";
  if (uses.length > 0 && !toolConfig) return "The toolConfig field must be defined when using toolUse blocks.";
  for (const [index, message] of messages.entries()) {
    if (message.role !== (index % 2 === 0 ? "user" : "assistant")) return "Roles must alternate, from the user.";
    if (message.content.length === 0) return "The content field is empty.";
    if (String(ids(message, "toolUse")) !== String(ids(messages[index + 1], "toolResult"))) {
      return `Expected toolResult blocks at messages.${index + 1}.`;
    }
  }
  return undefined;
}

/** Bedrock's Converse on loopback, scripted like `startProvider`. It does not check signatures. */
export async function startBedrock(...script: Line[]) {
  const requests: (SeenRequest & { url: string })[] = [];
  let ids = 0;
  const server = createServer(async (incoming, response) => {
    const send = (status: number, body: object) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const { url = "", headers } = incoming;
    if (!/^\/model\/[^/]+\/converse$/.test(url)) return send(404, { message: `No route ${url}` });
    const body: any = await json(incoming);
    const fault = faultOf(body);
    if (fault) return send(400, { message: fault });
    const messages = messagesOf(body);
    const toolNames = (body.toolConfig?.tools ?? []).map((tool: any) => tool.toolSpec.name);
    const results = messages.filter(({ role }) => role === "tool");
    const request = { protocol: "bedrock" as never, url, headers, body, toolNames, messages, results };
    requests.push(request);

    const line = script.shift() ?? { status: 400, error: "The script has no reply left." };
    const given = typeof line === "function" ? await line(request) : line;
    const reply = typeof given === "string" ? { text: given, calls: [] } : given;
    if ("error" in reply) return send(reply.status, { message: reply.error });
    const uses = reply.calls.map(({ name, input = {}, id = `tooluse_${++ids}` }) => ({
      toolUse: { toolUseId: id, name, input },
    }));
    send(200, {
      output: { message: { role: "assistant", content: [...(reply.text ? [{ text: reply.text }] : []), ...uses] } },
      stopReason: uses.length > 0 ? "tool_use" : "end_turn",
      usage: { inputTokens: 10, outputTokens: 5, totalTokens: 15 },
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    get last() {
      return requests.at(-1)!;
    },
    say: (...lines: Line[]) => void script.push(...lines),
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}
