import { expect, it } from "vitest";
import { eventSchemas } from "../../shared/contract/events.js";
import { TOPICS } from "./topics.js";

// The console cannot load the schemas, so it keeps a list of its own.
it("has each event type under one topic", () => {
  expect(Object.values(TOPICS).flat().sort()).toEqual(Object.keys(eventSchemas).sort());
});
