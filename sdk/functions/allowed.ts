/** How hosts spell a server's tool. */
export function qualifiedName(serverName: string, tool: string): string {
  return `mcp__${serverName}__${tool}`;
}

/** An entry of `allowedTools`, as a pattern for the server's own names. */
export function patternOf(serverName: string, entry: string): string {
  const prefix = qualifiedName(serverName, "");
  if (entry.startsWith(prefix)) return entry.slice(prefix.length);
  if (entry === `mcp__${serverName}`) return "*";
  if (!entry.startsWith("mcp__")) return entry;
  throw new Error(`allowedTools has ${JSON.stringify(entry)}, but this server's tools start with ${prefix}`);
}

/** `*` stands for any run of characters, and nothing else is special. */
export function isAllowed(patterns: readonly string[], tool: string): boolean {
  const literal = (text: string): string => text.replace(/[^\w]/g, "\\$&");
  return patterns.some((pattern: string): boolean =>
    new RegExp(`^${pattern.split("*").map(literal).join(".*")}$`).test(tool),
  );
}
