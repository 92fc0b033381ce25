import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import * as z from "zod";
import { createProgram } from "../../cli/program.js";
import { openApiDocument } from "../../functions/api/openapi.js";
import * as sdk from "../../sdk/index.js";

const ROOT = join(import.meta.dirname, "../..");
export const RELEASED = join(import.meta.dirname, "released");

/** Types too, which are not there at run time. */
function exportsOf(file: string): string[] {
  const source = readFileSync(file, "utf8");
  const declared = [...source.matchAll(/^export (?:async )?(?:const|type|interface|class|function)\*? (\w+)/gm)].map(
    ([, name]) => name!,
  );
  const listed = [...source.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(
    ([, names]) => names!.match(/\w+(?=\s*(,|$))/g) ?? [],
  );
  const passed = [...source.matchAll(/^export (?:type )?\* from "(.*)\.js"/gm)].flatMap(([, path]) =>
    exportsOf(join(dirname(file), `${path}.ts`)),
  );
  return [...declared, ...listed, ...passed];
}

function methodsOf(object: object): string[] {
  const prototype = Object.getPrototypeOf(object);
  if (prototype === Object.prototype) return [];
  return [
    ...Object.getOwnPropertyNames(prototype).filter((name) => !["constructor", "path", "pages"].includes(name)),
    ...methodsOf(prototype),
  ];
}

function flagsOf(command: Command, above = ""): string[] {
  const name = `${above}${command.name()}`;
  return [
    name,
    ...command.options.map(({ long }) => `${name} ${long}`),
    ...command.commands.flatMap((inner) => flagsOf(inner, `${name} `)),
  ];
}

/** All that outside programs are written against. */
export function surface() {
  const client = new sdk.Skillgate({ url: "http://localhost", key: "unused" });
  const resources = Object.entries(client).filter(([name]) => name !== "transport");
  const props = readFileSync(join(ROOT, "infra/props.ts"), "utf8");
  const names = [
    ...exportsOf(join(ROOT, "sdk/index.ts")).map((name) => `skillgate: ${name}`),
    ...Object.keys(sdk).map((name) => `skillgate: ${name}, at run time`),
    ...exportsOf(join(ROOT, "sdk/client.ts")).map((name) => `skillgate/client: ${name}`),
    ...exportsOf(join(ROOT, "infra/index.ts")).map((name) => `skillgate/cdk: ${name}`),
    ...Object.keys(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).exports).map(
      (path) => `entry: ${path}`,
    ),
    ...methodsOf(client).map((method) => `client.${method}`),
    ...resources.flatMap(([name, resource]) => methodsOf(resource).map((method) => `client.${name}.${method}`)),
    ...[...props.matchAll(/^ +readonly (\w+\??):/gm)].map(([, prop]) => `prop: ${prop}`),
    ...flagsOf(createProgram()),
  ];
  return {
    openapi: JSON.parse(JSON.stringify(openApiDocument())),
    events: Object.fromEntries(
      Object.entries(sdk.eventSchemas).map(([type, schema]) => [
        type,
        JSON.parse(JSON.stringify(z.toJSONSchema(schema))),
      ]),
    ),
    names: [...new Set(names)].sort(),
  };
}
