import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { writePrivateFile } from "./folder.js";

export const KEY_FILE = "secrets.key";

const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const LONGEST_FILE = 1024;

export type KeyFor = (purpose: "secrets" | "uploads") => Uint8Array;

export function ensureKeyFile(path: string): KeyFor {
  if (!existsSync(path)) writePrivateFile(path, `${randomBytes(32).toString("hex")}\n`);
  return readKeyFile(path);
}

export function readKeyFile(path: string): KeyFor {
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file) throw new Error(`There is no key file "${path}".`);
  const hex = file.isFile() && file.size <= LONGEST_FILE ? readFileSync(path, "utf8").trim() : "";
  if (!/^[0-9a-f]{64}$/i.test(hex)) throw new Error(`"${path}" is not a key file, which holds 64 hexadecimal digits.`);
  return (purpose) => new Uint8Array(hkdfSync("sha256", Buffer.from(hex, "hex"), "", purpose, 32));
}

/** AES-256-GCM: nonce, ciphertext, tag. The name is authenticated, so a value cannot be moved to another. */
export function seal(key: Uint8Array, name: string, value: string): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", key, nonce).setAAD(Buffer.from(name));
  return Buffer.concat([nonce, cipher.update(value), cipher.final(), cipher.getAuthTag()]);
}

/** Throws under any other key or name. */
export function unseal(key: Uint8Array, name: string, sealed: Uint8Array): string {
  const decipher = createDecipheriv("aes-256-gcm", key, sealed.subarray(0, NONCE_BYTES));
  decipher.setAAD(Buffer.from(name)).setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
}
