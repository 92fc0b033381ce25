/**
 * A schema with its properties in the order of `required`, and then the rest. Models write fields in the order given,
 * and of a stored schema only its lists keep the author's.
 */
export function inAuthorsOrder<T>(schema: T): T {
  if (Array.isArray(schema)) return schema.map(inAuthorsOrder) as T;
  if (typeof schema !== "object" || schema === null) return schema;
  const copy = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, inAuthorsOrder(value)]));
  const { properties, required } = copy;
  if (Array.isArray(required) && typeof properties === "object" && properties !== null && !Array.isArray(properties)) {
    const first = required
      .filter((name) => typeof name === "string" && Object.hasOwn(properties, name))
      .map((name) => [name, properties[name]]);
    copy.properties = { ...Object.fromEntries(first), ...properties };
  }
  return copy as T;
}
