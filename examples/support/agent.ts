// A support agent that exits while it waits for a reviewer. Run it again, with or without a message, to go on.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { generateText, type ModelMessage } from "ai";
import { type Conversation, openConversation, withSkills } from "skillgate";
import { model } from "../model.js";

interface Chat {
  runId?: string;
  messages: ModelMessage[];
}

const [file, customer, said] = process.argv.slice(2);
if (!file || !customer) throw new Error("Usage: agent.ts CHAT_FILE CUSTOMER [MESSAGE]");
const { runId, messages }: Chat = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : { messages: [] };
if (said) messages.push({ role: "user", content: said });

const conversation: Conversation = await openConversation({
  ...(runId ? { runId } : { agentId: "support", subject: customer, context: { customer } }),
  waitForApproval: false,
});
const system = "You are a shop's support agent. Load the skill that fits before you act.";
const { text, response } = await generateText({ model, system, messages, ...withSkills(conversation) });

const chat: Chat = { runId: conversation.runId, messages: [...messages, ...response.messages] };
writeFileSync(file, JSON.stringify(chat));
if (text) console.log(text);
if (conversation.stop?.reason === "max_turns_reached") console.log("The agent has used its turns for this message.");
for (const { name, approvalId } of conversation.stop?.calls ?? []) console.log(`${name} waits for ${approvalId}`);
