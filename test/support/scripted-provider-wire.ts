/** A reply of the model, with every call's id filled in. A string `input` is sent as it is, even if it is no JSON. */
export interface WireReply {
  text?: string;
  calls: { id: string; name: string; input: unknown }[];
}

/** One message, whichever protocol carried it. */
export interface SeenMessage {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
  calls?: { id: string; name: string; input: unknown }[];
  /** On a tool's result. */
  callId?: string;
  isError?: boolean;
}

export interface Wire {
  tools(body: any): { name: string; description?: string; schema: any }[];
  messages(body: any): SeenMessage[];
  /** What this provider alone refuses. */
  fault(body: any): string | undefined;
  error(message: string): object;
  whole(reply: WireReply, model: string): object;
  events(reply: WireReply, model: string): string[];
}

const textOf = (content: any): string =>
  typeof content === "string" ? content : (content ?? []).map((part: any) => part.text ?? "").join("");
const jsonOf = (input: unknown) => (typeof input === "string" ? input : JSON.stringify(input));
/** Two pieces, so that a client must join them. */
const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

function parsed(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function anthropicMessage({ text, calls }: WireReply, model: string) {
  return {
    id: "msg_scripted",
    type: "message",
    role: "assistant",
    model,
    content: [...(text ? [{ type: "text", text }] : []), ...calls.map((call) => ({ type: "tool_use", ...call }))],
    stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: { input_tokens: 10, output_tokens: 5 },
  };
}

export const anthropicWire: Wire = {
  tools: (body) => (body.tools ?? []).map((t: any) => ({ ...t, schema: t.input_schema })),
  messages: (body) => [
    ...(body.system ? [{ role: "system", text: textOf(body.system) }] : []),
    ...body.messages.flatMap(({ role, content }: any) => {
      if (typeof content === "string") return [{ role, text: content }];
      if (role === "assistant") {
        return [{ role, text: textOf(content), calls: content.filter((block: any) => block.type === "tool_use") }];
      }
      return content.map((block: any) =>
        block.type === "tool_result"
          ? { role: "tool", text: textOf(block.content), callId: block.tool_use_id, isError: block.is_error === true }
          : { role, text: block.text ?? "" },
      );
    }),
  ],
  fault(body) {
    if (!Number.isInteger(body.max_tokens)) return "max_tokens: Field required";
    const ids = this.messages(body).flatMap(({ calls = [] }) => calls.map(({ id }) => id));
    if (new Set(ids).size < ids.length) return "tool_use ids must be unique";
    return ids.every((id) => /^[\w-]+$/.test(id)) ? undefined : "tool_use.id: String should match '^[a-zA-Z0-9_-]+$'";
  },
  error: (message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
  whole: anthropicMessage,
  events(reply, model) {
    const { content, stop_reason, ...message } = anthropicMessage(reply, model);
    const blocks = content.flatMap((block: any, index) => {
      const isText = block.type === "text";
      const deltas = isText
        ? halves(block.text).map((text) => ({ type: "text_delta", text }))
        : halves(jsonOf(block.input)).map((partial_json) => ({ type: "input_json_delta", partial_json }));
      return [
        { type: "content_block_start", index, content_block: { ...block, ...(isText ? { text: "" } : { input: {} }) } },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ];
    });
    return [
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      ...blocks,
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 5 } },
      { type: "message_stop" },
    ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  },
};

const USAGE = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
const finishOf = ({ calls }: WireReply) => (calls.length > 0 ? "tool_calls" : "stop");

export const openaiWire: Wire = {
  tools: (body) => (body.tools ?? []).map((t: any) => ({ ...t.function, schema: t.function?.parameters })),
  messages: (body) =>
    body.messages.map(({ role, content, tool_calls, tool_call_id }: any) => ({
      role: role === "developer" ? "system" : role,
      text: textOf(content),
      calls: tool_calls?.map((c: any) => ({ id: c.id, name: c.function.name, input: parsed(c.function.arguments) })),
      callId: tool_call_id,
    })),
  fault: (body) => (body.tools?.length === 0 ? "Invalid 'tools': empty array." : undefined),
  error: (message) => ({ error: { message, type: "invalid_request_error", param: null, code: null } }),
  whole(reply, model) {
    const tool_calls = reply.calls.map(({ id, name, input }) => ({
      id,
      type: "function",
      function: { name, arguments: jsonOf(input) },
    }));
    const message = { role: "assistant", content: reply.text ?? null, ...(tool_calls.length > 0 && { tool_calls }) };
    const choices = [{ index: 0, message, finish_reason: finishOf(reply) }];
    return { id: "chatcmpl-scripted", object: "chat.completion", created: 1, model, choices, usage: USAGE };
  },
  events(reply, model) {
    const deltas = [
      { role: "assistant" },
      ...(reply.text ? halves(reply.text).map((content) => ({ content })) : []),
      ...reply.calls.flatMap(({ id, name, input }, index) => [
        { tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] },
        ...halves(jsonOf(input)).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
    ];
    const head = { id: "chatcmpl-scripted", object: "chat.completion.chunk", created: 1, model };
    const chunks = [
      ...deltas.map((delta) => ({ ...head, choices: [{ index: 0, delta, finish_reason: null }] })),
      { ...head, choices: [{ index: 0, delta: {}, finish_reason: finishOf(reply) }], usage: USAGE },
    ];
    return [...chunks.map((chunk) => JSON.stringify(chunk)), "[DONE]"].map((data) => `data: ${data}\n\n`);
  },
};
