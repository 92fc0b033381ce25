import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { App, Stack } from "aws-cdk-lib";
import { afterAll, beforeAll } from "vitest";
import { Skillgate, type SkillgateProps } from "../../infra/index.js";
import { BUILD_CONTEXT } from "../../infra/parts/built.js";
import { buildLambdaBundles } from "../../scripts/lambda-bundles.js";
import { temporaryFolder } from "../support/server.js";

const { context } = JSON.parse(readFileSync(new URL("../../cdk.json", import.meta.url), "utf8"));

/** Builds the bundles once for a test file, in a folder of its own, and makes apps that deploy them. */
export function useSynthesis() {
  const folder = temporaryFolder();
  const bundles = join(folder, "lambda");
  let apps = 0;
  beforeAll(async () => {
    await buildLambdaBundles(bundles);
    // The template does not depend on what the console's files say.
    mkdirSync(join(folder, "console", "assets"), { recursive: true });
    for (const name of ["index.html", "licenses.txt", "assets/index-1.js"])
      writeFileSync(join(folder, "console", name), name);
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  const app = (more: object = {}) =>
    new App({ outdir: join(folder, `out-${++apps}`), context: { ...context, [BUILD_CONTEXT]: folder, ...more } });
  return {
    folder,
    bundles,
    app,
    /** The construct in a user's own stack. */
    construct(propsOf: (stack: Stack) => SkillgateProps = () => ({}), flags: object = {}) {
      const stack = new Stack(app(flags), "Platform");
      return { stack, skillgate: new Skillgate(stack, "Skills", propsOf(stack)) };
    },
  };
}

/** Resources of one type, by logical id. */
export function resourcesOf(template: any, type: string): [string, any][] {
  return Object.entries<any>(template.Resources).filter(([, { Type }]) => Type === type);
}

/** Skillgate's own functions, without those that the CDK adds to copy files. */
export function functionsOf(template: any): [string, any][] {
  return resourcesOf(template, "AWS::Lambda::Function").filter(([, each]) =>
    /^Skillgate:/.test(each.Properties.Description),
  );
}

/** Text with each reference as `<LogicalId>` or `<LogicalId.Attribute>`, less the hash that ends an id. */
export function spelled(value: any): string {
  if (typeof value === "string") return value;
  if (value["Fn::Join"]) return value["Fn::Join"][1].map(spelled).join(value["Fn::Join"][0]);
  if (value["Fn::Sub"]) return value["Fn::Sub"];
  const [id, ...attribute] = value["Fn::GetAtt"] ?? [value.Ref];
  return `<${[withoutHash(id), ...attribute].join(".")}>`;
}

export function withoutHash(id: string): string {
  return id.replace(/[0-9A-F]{8}$/, "");
}
