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

/** TypeScript's `private` and `protected` leave no trace at run time. */
const NOT_PUBLIC = ["constructor", "path", "pages", "whole"];

function methodsOf(object: object): string[] {
  const prototype = Object.getPrototypeOf(object);
  if (prototype === Object.prototype) return [];
  return [
    ...Object.getOwnPropertyNames(prototype).filter((name) => !NOT_PUBLIC.includes(name)),
    ...methodsOf(prototype),
  ];
}

function flagsOf(command: Command, above = ""): string[] {
  const name = `${above}${command.name()}`;
  return [
    name,
    ...command.aliases().map((alias) => `${above}${alias}`),
    ...command.options.flatMap(({ long, short, argChoices = [] }) =>
      [long, short, ...argChoices.map((choice) => `${long} ${choice}`)]
        .filter(Boolean)
        .map((flag) => `${name} ${flag}`),
    ),
    ...command.commands.flatMap((inner) => flagsOf(inner, `${name} `)),
  ];
}

/** The public fields and methods of the classes and interfaces that a file exports, as `Skillgate.table`. */
function membersOf(file: string): string[] {
  const declarations = readFileSync(join(ROOT, file), "utf8").matchAll(/^export (?:class|interface) (\w+)(.*?)^}/gms);
  return [...declarations].flatMap(([, owner, body]) =>
    [...body!.matchAll(/^ {2}(?:readonly )?(?!constructor)(\w+)\??[:(]/gm)].map(([, member]) => `${owner}.${member}`),
  );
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
    ...["infra/skillgate.ts", "infra/parts/subscription.ts"].flatMap(membersOf).map((name) => `skillgate/cdk: ${name}`),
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
