import { afterAll, beforeAll } from "vitest";
import type { Platform } from "../../shared/platform/ports.js";
import { Cloud } from "../support/aws/cloud.js";
import { blobsContract, itemsContract, secretsContract } from "./contract.js";

let cloud: Cloud;
let platform: Platform;

beforeAll(async () => {
  cloud = await Cloud.start();
  platform = cloud.platform();
});

afterAll(() => cloud.close());

itemsContract(() => platform.items);
secretsContract(() => platform.secrets);
blobsContract(
  () => platform.blobs,
  () => "",
);
