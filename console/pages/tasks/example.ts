const BLANKS: Record<string, unknown> = { string: "", number: 0, integer: 0, boolean: false, array: [] };
const DEEPEST = 4;

/** A value of a schema's shape, for a person to fill in. It need not be valid. */
export function exampleOf(schema: unknown, depth = 0): unknown {
  if (typeof schema !== "object" || schema === null) return null;
  const { examples, default: usual, const: fixed, enum: choices, type, properties } = schema as Record<string, unknown>;
  const given = firstOf(examples) ?? usual ?? fixed ?? firstOf(choices);
  if (given !== undefined) return given;
  const kind = String(firstOf(type));
  if (kind !== "object" && !properties && depth > 0) return Object.hasOwn(BLANKS, kind) ? BLANKS[kind] : null;
  const members = depth < DEEPEST ? Object.entries(properties ?? {}) : [];
  return Object.fromEntries(members.map(([name, member]) => [name, exampleOf(member, depth + 1)]));
}

function firstOf(value: unknown): unknown {
  return Array.isArray(value) ? value[0] : value;
}
