import { expect, it } from "vitest";
import { settingsOf } from "./programs.js";

it("fills a token into the remote browser's URL from the operator's secrets, or says which is missing", async () => {
  const hostWith = (secrets: Record<string, string>): any => ({
    platform: {
      config: { environment: { SKILLGATE_CDP_URL: "wss://browser.example/?token={{secret:BROWSER}}" } },
      secrets: { get: async (name: string) => secrets[name] },
    },
  });
  expect((await settingsOf(hostWith({ "models/BROWSER": "a$&b\n" }))).SKILLGATE_CDP_URL).toBe(
    "wss://browser.example/?token=a$&b",
  );
  await expect(settingsOf(hostWith({}))).rejects.toThrow("models/BROWSER");
});
