// What a program written against the released surface would notice. Additions are never breaks.

type Direction = "request" | "answer";
type Resolve = (schema: any) => any;

const UPPER = ["maximum", "maxLength", "maxItems", "exclusiveMaximum"];
const LOWER = ["minimum", "minLength", "minItems", "exclusiveMinimum"];

function optionsOf(schema: any, resolve: Resolve): any[] {
  if (Array.isArray(schema.type)) return schema.type.map((type: string) => ({ ...schema, type }));
  return (schema.anyOf ?? schema.oneOf)?.flatMap((option: any) => optionsOf(resolve(option), resolve)) ?? [schema];
}

/** A request that was valid must stay so, and an answer must keep every field and type that it had. */
function schemaBreaks(
  was: any,
  is: any,
  direction: Direction,
  at: string,
  resolvers: [Resolve, Resolve] = [(s) => s, (s) => s],
): string[] {
  const [before, after] = [optionsOf(resolvers[0](was), resolvers[0]), optionsOf(resolvers[1](is), resolvers[1])];
  const best = (candidates: string[][]) => candidates.toSorted((a, b) => a.length - b.length)[0]!;
  const compare = (old: any, now: any) => plainBreaks(old, now, direction, at, resolvers);
  const lost = before.flatMap((old) => best(after.map((now) => compare(old, now))));
  const nullable = (options: any[]) => options.some(({ type }) => type === "null");
  return direction === "answer" && nullable(after) && !nullable(before) ? [...lost, `${at} may now be null`] : lost;
}

function plainBreaks(was: any, is: any, direction: Direction, at: string, resolvers: [Resolve, Resolve]): string[] {
  const breaks: string[] = [];
  const valuesOf = (schema: any) => schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  if (was.type !== is.type && (direction === "request" ? is.type : was.type) !== undefined)
    return [`${at} changed its type`];
  for (const value of valuesOf(was) ?? [])
    if (valuesOf(is)?.includes(value) === false) breaks.push(`${at} lost the value ${value}`);
  for (const [name, field] of Object.entries(was.properties ?? {})) {
    const now = is.properties?.[name];
    breaks.push(...(now ? schemaBreaks(field, now, direction, `${at}.${name}`, resolvers) : [`${at}.${name} is gone`]));
  }
  if (was.items && is.items) breaks.push(...schemaBreaks(was.items, is.items, direction, `${at}[]`, resolvers));

  const [more, fewer] = direction === "request" ? [is, was] : [was, is];
  for (const name of more.required ?? []) {
    if (!fewer.required?.includes(name))
      breaks.push(`${at}.${name} is ${direction === "request" ? "now required" : "no longer always there"}`);
  }
  if (direction === "answer") return breaks;
  const tighter = [
    ...UPPER.filter((bound) => (is[bound] ?? Infinity) < (was[bound] ?? Infinity)),
    ...LOWER.filter((bound) => (is[bound] ?? -Infinity) > (was[bound] ?? -Infinity)),
    ...(is.pattern !== undefined && is.pattern !== was.pattern ? ["pattern"] : []),
    ...(valuesOf(is) && !valuesOf(was) ? ["enum"] : []),
    ...("default" in was && JSON.stringify(was.default) !== JSON.stringify(is.default) ? ["default"] : []),
  ];
  return [...breaks, ...tighter.map((keyword) => `${at} has another ${keyword}`)];
}

export function apiBreaks(was: any, is: any): string[] {
  const resolvers = [was, is].map(
    (document) => (schema: any) => (schema.$ref ? document.components.schemas[schema.$ref.split("/").at(-1)] : schema),
  ) as [Resolve, Resolve];
  const breaks: string[] = [];
  const compareContent = (old: any, now: any, direction: Direction, at: string) => {
    for (const [type, { schema }] of Object.entries<any>(old?.content ?? {})) {
      const kept = now?.content?.[type];
      if (!kept) breaks.push(`${at} lost ${type}`);
      else if (schema) breaks.push(...schemaBreaks(schema, kept.schema, direction, at, resolvers));
    }
  };
  const asObject = (parameters: any[] = []) => ({
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  });
  for (const [path, methods] of Object.entries<any>(was.paths)) {
    for (const [method, old] of Object.entries<any>(methods)) {
      const [at, now] = [`${method} ${path}`, is.paths[path]?.[method]];
      if (now?.operationId !== old.operationId) {
        breaks.push(`${at} is gone or renamed`);
        continue;
      }
      const scopes = (operation: any) => operation.security.map((entry: object) => JSON.stringify(entry));
      const stillOpen =
        old.security.length > 0
          ? scopes(old).every((scope: string) => scopes(now).includes(scope))
          : now.security.length === 0;
      if (!stillOpen) breaks.push(`${at} needs another scope`);
      breaks.push(...schemaBreaks(asObject(old.parameters), asObject(now.parameters), "request", at, resolvers));
      compareContent(old.requestBody, now.requestBody, "request", `${at} body`);
      for (const [status, answer] of Object.entries(old.responses)) {
        if (now.responses[status]) compareContent(answer, now.responses[status], "answer", `${at} ${status}`);
        else breaks.push(`${at} no longer answers ${status}`);
      }
    }
  }
  return breaks;
}

/** Stored events must still parse, and subscribers must still find every field. */
export function eventBreaks(was: Record<string, any>, is: Record<string, any>): string[] {
  const resolvers = (type: string) =>
    [was, is].map(
      (all) => (schema: any) => (schema.$ref ? all[type].$defs[schema.$ref.split("/").at(-1)] : schema),
    ) as [Resolve, Resolve];
  return Object.entries(was).flatMap(([type, schema]) =>
    is[type]
      ? (["request", "answer"] as const).flatMap((way) => schemaBreaks(schema, is[type], way, type, resolvers(type)))
      : [`${type} is gone`],
  );
}
