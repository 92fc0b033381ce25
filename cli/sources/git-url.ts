export interface GitRemote {
  /** As typed, less `#ref`: for git alone. */
  fetchUrl: string;
  /** Without credentials: for the record and for messages. */
  url: string;
  ref: string | undefined;
  /** The repository's name, which stands in for the folder of a skill at its root. */
  name: string;
}

const WITH_SCHEME = /^(https?|ssh|git|file):\/\/(?:([^/]*)@)?([^?]*)/i;
const SCP_LIKE = /^(?:\w[\w.-]*@\w[\w.-]*|\w[\w-]*\.[\w.-]+):(?!\/\/)\S/;

/** Reads `https://…`, `ssh://…`, `user@host:path` or `file://…`, each with an optional `#ref`. */
export function parseGitUrl(source: string): GitRemote | undefined {
  // A # before the @ belongs to a password that was typed without escapes.
  const [, fetchUrl = "", ref] =
    /^((?:[a-z+]+:\/\/[^/]*@)?[^#]*)(?:#(.*))?$/is.exec(source.replace(/^git\+/, "")) ?? [];
  const url = recordedUrl(fetchUrl);
  if (url === undefined) return undefined;
  const name =
    url
      .replace(/\/?(?:\.git)?\/?$/, "")
      .split(/[/:]/)
      .at(-1) ?? "";
  return { fetchUrl, url, ref: ref || undefined, name };
}

/** Over ssh the user's name is part of the address. Over https it is often a token, and so may a query be. */
function recordedUrl(url: string): string | undefined {
  const [, scheme, user, rest] = WITH_SCHEME.exec(url) ?? [];
  if (scheme === undefined) return SCP_LIKE.test(url) ? url : undefined;
  const login = user && scheme.toLowerCase() === "ssh" ? `${user.split(":")[0]}@` : "";
  return `${scheme}://${login}${rest}`;
}
