import { expect, it } from "vitest";
import { replySize } from "./reply-size.js";

const LAMBDA_BYTES = 6 * 1024 * 1024;

it.each([
  ["plain text", "x".repeat(6_000_000), 200],
  ["quotes, which Lambda would double", '"'.repeat(2_200_000), 200],
  ["characters of three bytes", "€".repeat(2_200_000), 413],
  ["too many quotes for base64 too", '"'.repeat(2_500_000), 413],
])("keeps %s within Lambda's envelope", (_, text, status) => {
  const event = { headers: {}, requestContext: { http: { method: "GET" } } };
  const request: any = { event, response: { statusCode: 200, body: JSON.stringify(text) } };
  replySize.after?.(request);
  expect(request.response.statusCode).toBe(status);
  expect(Buffer.byteLength(JSON.stringify(request.response))).toBeLessThan(LAMBDA_BYTES);
});
