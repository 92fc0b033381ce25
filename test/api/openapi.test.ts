import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import { beforeAll, expect, it } from "vitest";
import { ROUTES } from "../../functions/api/routes/index.js";
import { useDeployment } from "../support/deployment.js";
import { manifest, newTeam } from "../support/team.js";

const deployment = useDeployment();
let document: any;

beforeAll(async () => {
  document = await deployment.operator.as("").get("/v1/openapi.json");
});

it("is valid OpenAPI 3.1 whose references all resolve", async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  expect(() => validator.resolveRefs()).not.toThrow();
});

it("describes every route, each under an operationId of its own", () => {
  const ids = Object.values(document.paths).flatMap((path: any) =>
    Object.values(path).map((one: any) => one.operationId),
  );
  expect(ids).toEqual(expect.arrayContaining(ROUTES.map(({ name }) => name)));
  expect(new Set(ids).size).toBe(ids.length);
});

it("lists the options that a Markdown or zip body takes in the query", () => {
  const options = document.paths["/v1/skills/import"].post.parameters.filter((one: any) => one.in === "query");
  expect(Object.fromEntries(options.map(({ name, schema }: any) => [name, schema.type]))).toEqual({
    publish: "boolean",
    review: "boolean",
    update: "boolean",
    folder: "string",
    prefix: "string",
    owners: "array",
  });
});

it("has JSON Schemas that real requests and answers fit", async () => {
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  const faults = ({ content }: any, value: unknown) => {
    const { schema } = content["application/json"] ?? content["application/problem+json"];
    return ajv.validate({ ...schema, components: document.components }, value) ? [] : ajv.errors;
  };
  const team = await newTeam(deployment.operator);
  await team.tool("refund");
  await team.skill("refunds", { toolIds: ["refund"] });
  const run = await team.run();
  const { approvalId } = await run.call("skill:refunds");

  for (const [method, path, body] of [
    ["post", "/v1/skills", { markdown: manifest("guide"), files: [{ path: "a", content: "" }] }],
    ["post", "/v1/skills", { markdown: manifest("guide") }],
    ["post", "/v1/runs/{runId}/calls", { callId: "c", name: "skill:refunds" }],
    ["get", "/v1/runs/{runId}"],
    ["get", "/v1/approvals/{approvalId}"],
    ["get", "/v1/runs/{runId}/events"],
  ] as [string, string, object?][]) {
    const { requestBody, responses } = document.paths[path][method];
    const answer = await team.admin.send(
      method,
      path.replace("{runId}", run.id).replace("{approvalId}", approvalId),
      body,
    );
    if (body) expect(faults(requestBody, body), path).toEqual([]);
    expect(faults(responses[answer.status] ?? responses.default, answer.body), path).toEqual([]);
  }
  expect(faults(document.paths["/v1/skills"].post.requestBody, { markdown: 7 })).not.toEqual([]);
});
