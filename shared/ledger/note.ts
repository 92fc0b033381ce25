import { createPublicKey, hash, type KeyObject, sign, verify } from "node:crypto";

// C2SP signed notes (c2sp.org/signed-note) with Ed25519 keys.

const ED25519 = Buffer.of(1);
const VERIFIER_KEY = /^([^\s+]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})$/;

export interface Signer {
  /** As a verifier key: NAME+ID+KEY. */
  publicKey: string;
  privateKey: KeyObject;
}

interface Verifier {
  name: string;
  id: Buffer;
  key: KeyObject;
}

export function signerOf(name: string, privateKey: KeyObject): Signer {
  const { x } = createPublicKey(privateKey).export({ format: "jwk" });
  const typed = Buffer.concat([ED25519, Buffer.from(x as string, "base64url")]);
  return { publicKey: `${name}+${keyId(name, typed).toString("hex")}+${typed.toString("base64")}`, privateKey };
}

export function nameOfKey(publicKey: string): string {
  return publicKey.slice(0, publicKey.indexOf("+"));
}

export function isPublicKey(text: string): boolean {
  return verifierOf(text) !== undefined;
}

/** `text` ends in a line break. */
export function signNote(text: string, { publicKey, privateKey }: Signer): string {
  const { name, id } = verifierOf(publicKey) as Verifier;
  return `${text}\n— ${name} ${Buffer.concat([id, sign(null, Buffer.from(text), privateKey)]).toString("base64")}\n`;
}

/** The note's text, if this key signed it. Other signatures, such as a witness's, are passed over. */
export function openNote(note: string, publicKey: string): string | undefined {
  const verifier = verifierOf(publicKey);
  const end = note.lastIndexOf("\n\n") + 1;
  if (!verifier || end === 0 || !note.endsWith("\n")) return undefined;
  const text = note.slice(0, end);
  const start = `— ${verifier.name} `;
  const isSignature = (line: string): boolean => {
    const bytes = Buffer.from(line.slice(start.length), "base64");
    if (line !== start + bytes.toString("base64") || !verifier.id.equals(bytes.subarray(0, 4))) return false;
    return verify(null, Buffer.from(text), verifier.key, bytes.subarray(4));
  };
  return note
    .slice(end + 1, -1)
    .split("\n")
    .some(isSignature)
    ? text
    : undefined;
}

function verifierOf(publicKey: string): Verifier | undefined {
  const [, name = "", stated, encoded = ""] = VERIFIER_KEY.exec(publicKey) ?? [];
  const typed = Buffer.from(encoded, "base64");
  const id = keyId(name, typed);
  if (typed[0] !== ED25519[0] || id.toString("hex") !== stated) return undefined;
  const x = typed.subarray(1).toString("base64url");
  return { name, id, key: createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } }) };
}

function keyId(name: string, typedKey: Buffer): Buffer {
  return hash("sha256", Buffer.concat([Buffer.from(`${name}\n`), typedKey]), "buffer").subarray(0, 4);
}
