import { Duration } from "aws-cdk-lib";
import type { Construct } from "constructs";
import { WORKER_TRIGGERS } from "../../functions/worker/triggers.js";
import { ENVIRONMENT } from "../../shared/platform/aws/environment.js";
import { BusHandler } from "./bus-handler.js";
import type { Gateway } from "./gateway.js";
import { Handler } from "./handler.js";
import type { Setting } from "./setting.js";

// The functions that make calls for agents, and so the only ones that read secrets.

/** The gateway waits 30 seconds. */
const REQUEST_TIMEOUT = Duration.seconds(29);

export function addApi(scope: Construct, setting: Setting, gateway: Gateway): Handler {
  const api = new Handler(scope, "Api", setting, {
    bundle: "api",
    description: "answers the HTTP API",
    timeout: REQUEST_TIMEOUT,
    environment: flowEnvironment(setting),
  });
  setting.storage.grantManageSecrets(api);
  setting.storage.grantDelete(api, "payloads");
  gateway.route(api);
  return api;
}

/** Apart from the API, whose cold start would otherwise pay for the MCP server's code. */
export function addMcp(scope: Construct, setting: Setting, gateway: Gateway): Handler {
  const mcp = new Handler(scope, "Mcp", setting, {
    bundle: "mcp",
    description: "serves each agent's tools over MCP",
    timeout: REQUEST_TIMEOUT,
    environment: flowEnvironment(setting),
  });
  setting.storage.grantReadWorkspaceSecrets(mcp);
  gateway.route(mcp, "/v1/agents/{agentId}/mcp");
  return mcp;
}

export function addWorker(scope: Construct, setting: Setting): Handler {
  const { workerEnvironment, flowStateMachines = [] } = setting.props;
  const worker = new BusHandler(scope, "Worker", setting, {
    bundle: "worker",
    description: "runs calls that outlast a request",
    triggers: WORKER_TRIGGERS,
    timeout: Duration.minutes(15),
    environment: { ...workerEnvironment, ...flowEnvironment(setting) },
  });
  setting.storage.grantReadWorkspaceSecrets(worker);
  for (const machine of flowStateMachines) {
    machine.grantStartExecution(worker.function);
    machine.grantExecution(worker.function, "states:DescribeExecution");
  }
  return worker;
}

function flowEnvironment({ props: { flowStateMachines = [] } }: Setting): Record<string, string> {
  return { [ENVIRONMENT.flowStateMachines]: flowStateMachines.map(({ stateMachineArn }) => stateMachineArn).join(",") };
}
