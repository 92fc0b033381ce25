import { resourcesOf } from "../../infra/synthesis.js";

export const API_URL = "https://api.skillgate.example";

/** The tests stand in for the gateway and the event source. The others would have no effect on moto. */
const LEFT_OUT =
  /^AWS::(ApiGatewayV2::|Lambda::EventSourceMapping|Lambda::Permission|Lambda::EventInvokeConfig|CloudWatch::)/;

/** By logical id: the console's CloudFront, and what copies its files. */
const CONSOLE = /^(SkillgateConsole|CustomCDKBucketDeployment)/;

/** A queue that takes the place of a function as a rule's target. The tests invoke the function with its messages. */
export interface Feed {
  queue: string;
  /** A logical id. */
  target: string;
}

/** Every way in which the template that moto deploys differs from the one that was synthesized. */
export function adaptToMoto(synthesized: any) {
  const [[apiId]] = resourcesOf(synthesized, "AWS::ApiGatewayV2::Api") as [[string, any]];
  const [[busId, bus]] = resourcesOf(synthesized, "AWS::Events::EventBus") as [[string, any]];
  const { Parameters, Rules, ...template } = JSON.parse(JSON.stringify(synthesized), (_, value) => {
    if (value?.["Fn::GetAtt"]?.[0] === apiId) return API_URL;
    if (CONSOLE.test(value?.["Fn::GetAtt"]?.[0])) return "console.skillgate.example";
    return value?.Ref === busId ? bus.Properties.Name : value;
  });
  const { Resources } = template;
  for (const id of Object.keys(Resources)) if (CONSOLE.test(id)) delete Resources[id];

  const feeds: Feed[] = [];
  const feed = (id: string, target: string) => {
    feeds.push({ queue: `${id}Feed`, target });
    Resources[`${id}Feed`] = { Type: "AWS::SQS::Queue", Properties: { QueueName: `${id}Feed` } };
    return { Id: "Feed", Arn: { "Fn::GetAtt": [`${id}Feed`, "Arn"] } };
  };

  // Moto cannot deliver to a function. Its own matcher still decides which events reach one.
  for (const [id, rule] of resourcesOf(template, "AWS::Events::Rule")) {
    const [target] = rule.Properties.Targets[0].Arn["Fn::GetAtt"];
    if (!rule.Properties.EventPattern) continue;
    rule.DependsOn = [busId];
    if (Resources[target].Type === "AWS::Lambda::Function") rule.Properties.Targets = [feed(id, target)];
  }

  // It ignores an event source's filter, which is written as a rule's pattern is. So the records go through a rule.
  for (const [, { Properties }] of resourcesOf(template, "AWS::Lambda::EventSourceMapping")) {
    const EventPattern = { detail: JSON.parse(Properties.FilterCriteria.Filters[0].Pattern) };
    const Targets = [feed("Stream", Properties.FunctionName.Ref)];
    Resources.StreamBus = { Type: "AWS::Events::EventBus", Properties: { Name: "stream" } };
    const rule = { EventBusName: "stream", EventPattern, Targets };
    Resources.Stream = { Type: "AWS::Events::Rule", DependsOn: ["StreamBus"], Properties: rule };
  }

  for (const [id, { Type }] of Object.entries<any>(Resources)) if (LEFT_OUT.test(Type)) delete Resources[id];
  return { template, feeds };
}
