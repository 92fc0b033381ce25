import * as z from "zod";

const known = new WeakMap<z.ZodType, z.ZodType>();

/** The schema as generated code, which accepts a value several times sooner. It is made at its first use. */
export function compiled<Schema extends z.ZodType>(schema: Schema): Schema {
  if (!known.has(schema)) known.set(schema, z.compile(schema));
  return known.get(schema) as Schema;
}
