import { Problem, quote } from "../problem.js";

export interface Endpoint {
  url: string;
  headers?: Record<string, string>;
}

export const SECRET_PLACEHOLDER = /\{\{secret:[\w.-]+\}\}/;

/** Tested on a name in lower case without its separators, so `X-API-Key`, `api_key` and `apiKey` are alike. */
const CREDENTIAL_NAME =
  /^(?:x?auth|key|pwd|pass|sig|jwt)$|(?:authorization|authentication|token|secret|password|passwd|cookie|credentials?|(?:api|app|application|access|auth|secret|private|subscription|functions|license|master|admin)key)$/;
const HARMLESS_TOKEN = /(?:page|next|continuation|pagination|sync|idempotency|max)token$/;
const CREDENTIAL_VALUE = /^\s*bearer\s+\S/i;

/** Definitions are shown to reviewers and kept in the log for good, so they hold only the names of secrets. */
export function refuseLiteralCredentials({ url, headers = {} }: Endpoint, at?: string): void {
  const refuse = (path: string, what: string): never => {
    const message = `${what} holds a literal credential. Save it with PUT /v1/secrets/NAME and write {{secret:NAME}} in its place.`;
    throw new Problem(422, "literal_credential", message, [{ path: at ? `${at}.${path}` : path, message }]);
  };
  for (const [name, value] of Object.entries(headers)) {
    const isCredential = isCredentialName(name) || CREDENTIAL_VALUE.test(value);
    if (isCredential && isLiteral(value)) refuse(`headers.${name}`, `The header ${quote(name)}`);
  }
  if (isLiteral(passwordOf(url))) refuse("url", "The URL's password");
  for (const [name, value] of new URLSearchParams(/\?([^#]*)/.exec(url)?.[1])) {
    if (isCredentialName(name) && isLiteral(value)) refuse("url", `The query parameter ${quote(name)}`);
  }
}

function isCredentialName(name: string): boolean {
  const letters = name.toLowerCase().replace(/[^a-z]/g, "");
  return CREDENTIAL_NAME.test(letters) && !HARMLESS_TOKEN.test(letters);
}

function isLiteral(value: string): boolean {
  return value !== "" && !SECRET_PLACEHOLDER.test(value);
}

/** Read from the text, because a URL parser would split `{{secret:NAME}}` at its colon. */
function passwordOf(url: string): string {
  const user = /^[a-z]+:[/\\]+(?![/\\])([^/\\?#]*)@/i.exec(url)?.[1] ?? "";
  return /(?<!\{\{secret|\{\{context):(.*)/s.exec(user)?.[1] ?? "";
}
