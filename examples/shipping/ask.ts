// A function skill with no server: importing its module is enough.
import { generateText, stepCountIs } from "ai";
import { toolsFor } from "skillgate";
import { model } from "../model.js";
import "./shipping-cost.js";

const prompt: string = process.argv[2] ?? "What does it cost to send 2.5 kg to Norway?";
const { text } = await generateText({
  model,
  prompt,
  tools: await toolsFor(["shipping_cost"]),
  stopWhen: stepCountIs(5),
});
console.log(text);
