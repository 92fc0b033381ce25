import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { CloudFormation } from "@aws-sdk/client-cloudformation";
import { IAM } from "@aws-sdk/client-iam";
import { Lambda } from "@aws-sdk/client-lambda";
import { S3 } from "@aws-sdk/client-s3";
import { SFN } from "@aws-sdk/client-sfn";
import type { Stack } from "aws-cdk-lib";
import { App } from "aws-cdk-lib";
import { ZipFile } from "yazl";
import { resourcesOf } from "../../infra/synthesis.js";
import { adaptToMoto } from "./adapt.js";
import { ACCOUNT, connectionTo, type Moto, REGION } from "./moto.js";

const ASSETS = `cdk-hnb659fds-assets-${ACCOUNT}-${REGION}`;

/** Deploys the stack through moto's CloudFormation, and reads back what it made. */
export async function deploy(moto: Moto, stack: Stack, edit: (definition: string) => string) {
  const connection = connectionTo(moto.url);
  const assembly = App.of(stack)!.synth();
  const { template, feeds } = adaptToMoto(assembly.getStackByName(stack.stackName).template);
  const folderOf = ({ Properties }: any) => join(assembly.directory, `asset.${Properties.Code.S3Key.split(".")[0]}`);
  const functions = resourcesOf(template, "AWS::Lambda::Function");

  await moto.reset();
  await moto.engine(false);
  const s3 = new S3(connection);
  await s3.createBucket({ Bucket: ASSETS });
  for (const [, resource] of functions) {
    await s3.putObject({ Bucket: ASSETS, Key: resource.Properties.Code.S3Key, Body: await zipOf(folderOf(resource)) });
  }

  const cloudFormation = new CloudFormation(connection);
  const named = { StackName: stack.stackName };
  await cloudFormation.createStack({
    ...named,
    TemplateBody: JSON.stringify(template),
    Capabilities: ["CAPABILITY_IAM"],
  });
  const { Outputs } = (await cloudFormation.describeStacks(named)).Stacks![0]!;
  const outputs = Object.fromEntries(Outputs!.map((each) => [each.Description!.split(":")[1], each.OutputValue!]));

  // CloudFormation makes the machine where the engine does not see it.
  const sfn = new SFN(connection);
  const { name, definition, roleArn } = await sfn.describeStateMachine({ stateMachineArn: outputs.StateMachineArn });
  await moto.engine(true);
  await sfn.createStateMachine({ name, definition: edit(definition!), roleArn });

  const iam = new IAM(connection);
  async function statementsOf(arn: string): Promise<any[]> {
    const RoleName = arn.split("/").at(-1);
    const [PolicyName] = (await iam.listRolePolicies({ RoleName })).PolicyNames!;
    return JSON.parse(decodeURIComponent((await iam.getRolePolicy({ RoleName, PolicyName })).PolicyDocument!))
      .Statement;
  }

  const { Functions } = await new Lambda(connection).listFunctions({});
  const deployed = functions.map(async ([id, resource]) => {
    const configuration = Functions!.find(({ Description }) => Description === resource.Properties.Description)!;
    const name = /^Skillgate(\w+)Function/.exec(id)![1]!.toLowerCase();
    return { id, name, folder: folderOf(resource), configuration, statements: await statementsOf(configuration.Role!) };
  });
  return { outputs, feeds, functions: await Promise.all(deployed), machineStatements: await statementsOf(roleArn!) };
}

function zipOf(folder: string) {
  const zip = new ZipFile();
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  for (const name of files) zip.addFile(join(folder, name), name, { compress: false });
  zip.end();
  return buffer(zip.outputStream);
}

export type Deployed = Awaited<ReturnType<typeof deploy>>;
