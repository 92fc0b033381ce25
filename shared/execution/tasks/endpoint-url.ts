/** One slash joins them, so a path can never lengthen the host. The base's own query is kept. */
export function endpointUrl(base: string, path: string): string {
  const [root = "", ...baseQuery] = base.split("?");
  const [rest = "", ...query] = path.split("?");
  const address = rest === "" ? root : `${root.replace(/\/+$/, "")}/${rest.replace(/^\/+/, "")}`;
  return [address, [baseQuery.join("?"), query.join("?")].filter(Boolean).join("&")].filter(Boolean).join("?");
}
