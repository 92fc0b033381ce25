import { createHmac, hash } from "node:crypto";
import { CREDENTIALS, type WireReply, type WireRequest, xml, xmlError } from "./wire.js";

/** Far fewer than S3's thousand, so that tests meet a second page. */
const KEYS_A_PAGE = 20;

/** One bucket, by S3's documented rules: a presigned URL's signature, the checksum and the condition are checked. */
export class Bucket {
  readonly objects = new Map<string, Buffer>();

  static actionOf({ method, url }: WireRequest) {
    if (url.searchParams.has("list-type")) return "ListObjectsV2";
    return `${method[0]}${method.slice(1).toLowerCase()}Object`;
  }

  answer(request: WireRequest): WireReply {
    const { method, url, headers, body } = request;
    if (!headers.authorization && !isPresigned(request)) return xmlError("SignatureDoesNotMatch", 403);
    if (url.searchParams.has("list-type")) return this.#list(url.searchParams);
    const key = decodeURIComponent(url.pathname.split("/").slice(2).join("/"));
    if (Buffer.byteLength(key) > 1024) return xmlError("KeyTooLongError", 400);
    if (method === "PUT") {
      const checksum = headers["x-amz-checksum-sha256"];
      if (checksum && checksum !== hash("sha256", body, "base64")) return xmlError("BadDigest", 400);
      if (headers["if-none-match"] === "*" && this.objects.has(key)) return xmlError("PreconditionFailed", 412);
      this.objects.set(key, body);
      return { status: 200 };
    }
    if (method === "DELETE") {
      this.objects.delete(key);
      return { status: 204 };
    }
    const object = this.objects.get(key);
    if (!object) return xmlError("NoSuchKey", 404);
    const overruled = [...url.searchParams].flatMap(([name, value]) =>
      name.startsWith("response-") ? [[name.slice("response-".length), value]] : [],
    );
    return { status: 200, headers: Object.fromEntries(overruled), body: object };
  }

  #list(query: URLSearchParams): WireReply {
    const [prefix, after] = [query.get("prefix") ?? "", query.get("continuation-token") ?? ""];
    const keys = [...this.objects.keys()].filter((key) => key.startsWith(prefix) && key > after).sort();
    const contents = keys.slice(0, KEYS_A_PAGE).map((key) => `<Contents><Key>${key}</Key></Contents>`);
    const more = keys.length > KEYS_A_PAGE;
    const next = more ? `<NextContinuationToken>${keys[KEYS_A_PAGE - 1]}</NextContinuationToken>` : "";
    return xml(`<ListBucketResult><IsTruncated>${more}</IsTruncated>${contents.join("")}${next}</ListBucketResult>`);
  }
}

/** Signature Version 4 in the query string, worked out from the request as it arrived. */
function isPresigned({ method, url, headers }: WireRequest): boolean {
  const query = Object.fromEntries(url.searchParams);
  const { "X-Amz-Signature": signature, ...signed } = query;
  const names = signed["X-Amz-SignedHeaders"]?.split(";") ?? [];
  if (Object.keys(headers).some((name) => name.startsWith("x-amz-") && !names.includes(name))) return false;
  const canonical = [
    method,
    url.pathname,
    Object.keys(signed)
      .sort()
      .map((name) => `${name}=${encodeURIComponent(signed[name] as string)}`)
      .join("&"),
    names.map((name) => `${name}:${headers[name]}\n`).join(""),
    names.join(";"),
    "UNSIGNED-PAYLOAD",
  ].join("\n");
  const scope = signed["X-Amz-Credential"]?.split("/").slice(1) ?? [];
  const text = ["AWS4-HMAC-SHA256", signed["X-Amz-Date"], scope.join("/"), hash("sha256", canonical)].join("\n");
  let key: Buffer = Buffer.from(`AWS4${CREDENTIALS.secretAccessKey}`);
  for (const part of [...scope, text]) key = createHmac("sha256", key).update(part).digest();
  return key.toString("hex") === signature;
}
