/** Those of the named variables that are set. */
export function variablesNamed(names: readonly string[]): Record<string, string> {
  return withoutUnset(Object.fromEntries(names.map((name: string): [string, string?] => [name, process.env[name]])));
}

export function withoutUnset(variables: Record<string, string | undefined>): Record<string, string> {
  const set = Object.entries(variables).filter(([, value]: [string, unknown]): boolean => typeof value === "string");
  return Object.fromEntries(set) as Record<string, string>;
}
