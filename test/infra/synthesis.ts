import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { App, Stack } from "aws-cdk-lib";
import { afterAll, beforeAll } from "vitest";
import { Skillgate, type SkillgateProps } from "../../infra/index.js";
import { BUNDLES_CONTEXT } from "../../infra/parts/handler.js";
import { buildLambdaBundles } from "../../scripts/lambda-bundles.js";
import { temporaryFolder } from "../support/server.js";

const { context } = JSON.parse(readFileSync(new URL("../../cdk.json", import.meta.url), "utf8"));

/** Builds the bundles once for a test file, in a folder of its own, and makes apps that deploy them. */
export function useSynthesis() {
  const folder = temporaryFolder();
  const bundles = join(folder, "lambda");
  let apps = 0;
  beforeAll(async () => void (await buildLambdaBundles(bundles)));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  const app = (more: object = {}) =>
    new App({ outdir: join(folder, `out-${++apps}`), context: { ...context, [BUNDLES_CONTEXT]: bundles, ...more } });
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

/** Text with each reference as `<LogicalId>` or `<LogicalId.Attribute>`, less the hash that ends an id. */
export function spelled(value: any): string {
  if (typeof value === "string") return value;
  if (value["Fn::Join"]) return value["Fn::Join"][1].map(spelled).join(value["Fn::Join"][0]);
  const [id, ...attribute] = value["Fn::GetAtt"] ?? [value.Ref];
  return `<${[withoutHash(id), ...attribute].join(".")}>`;
}

export function withoutHash(id: string): string {
  return id.replace(/[0-9A-F]{8}$/, "");
}
