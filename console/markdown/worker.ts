import { harmlessTree } from "./tree.js";

addEventListener("message", ({ data }: MessageEvent<string>): void => {
  postMessage("started");
  try {
    postMessage(harmlessTree(data));
  } catch {
    postMessage(null);
  }
});
