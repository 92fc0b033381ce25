import { randomUUID } from "node:crypto";
import { json, jsonError, type WireReply, xml } from "./wire.js";

// Just enough of each service's wire protocol for the real SDK clients, with the limits that AWS documents.

export interface BusEntry {
  EventBusName: string;
  Source: string;
  DetailType: string;
  Detail: string;
  Resources?: string[];
}

export class EventBus {
  readonly accepted: BusEntry[] = [];
  /** Fails an entry inside an HTTP 200. */
  refuses: (entry: BusEntry) => boolean = () => false;
  onEntry: (entry: BusEntry) => void = () => {};

  answer({ Entries }: { Entries: BusEntry[] }): WireReply {
    const size = Buffer.byteLength(Entries.map((entry) => entry.Source + entry.DetailType + entry.Detail).join(""));
    if (Entries.length < 1 || Entries.length > 10 || size > 256_000) return jsonError("ValidationException");
    const results = Entries.map((entry) => {
      if (this.refuses(entry)) return { ErrorCode: "InternalFailure", ErrorMessage: "Try again." };
      this.accepted.push(entry);
      this.onEntry(entry);
      return { EventId: randomUUID() };
    });
    return json({ FailedEntryCount: results.filter(({ ErrorCode }) => ErrorCode).length, Entries: results });
  }
}

export interface Execution {
  input: string;
  /** The token of the task that it waits in. */
  token?: string;
  signalled?: boolean;
  ended?: boolean;
}

/** Keeps executions and tokens. It runs no definition: whoever uses it takes the steps. */
export class StateMachine {
  readonly executions = new Map<string, Execution>();
  readonly #tokens = new Map<string, Execution>();

  newToken(execution: Execution): string {
    const token = randomUUID();
    Object.assign(execution, { token, signalled: false });
    this.#tokens.set(token, execution);
    return token;
  }

  answer(action: string, { name, input, taskToken }: Record<"name" | "input" | "taskToken", string>): WireReply {
    if (action === "StartExecution") {
      if (!/^[\w-]{1,80}$/.test(name)) return jsonError("InvalidName");
      const first = this.executions.get(name);
      if (first && (first.ended || first.input !== input)) return jsonError("ExecutionAlreadyExists");
      if (!first) this.executions.set(name, { input });
      return json({ executionArn: name, startDate: 0 });
    }
    const execution = this.#tokens.get(taskToken);
    if (!execution) return jsonError("InvalidToken");
    if (execution.token !== taskToken || execution.signalled || execution.ended) return jsonError("TaskTimedOut");
    execution.signalled = true;
    return json({});
  }
}

export class Vault {
  readonly secrets = new Map<string, string>();
  /** For how many more requests each deleted secret lingers. */
  readonly #deleting = new Map<string, number>();
  lingersFor = 2;

  answer(action: string, input: { Name?: string; SecretId: string; SecretString: string }): WireReply {
    const id = input.Name ?? input.SecretId;
    if (!/^[\w/+=.@-]{1,512}$/.test(id) || input.SecretString === "") return jsonError("ValidationException");
    const lingers = this.#deleting.get(id) ?? 0;
    this.#deleting.set(id, lingers - 1);
    if (lingers > 0) return jsonError("InvalidRequestException");
    if (action === "CreateSecret" && this.secrets.has(id)) return jsonError("ResourceExistsException");
    if (action !== "CreateSecret" && !this.secrets.has(id)) return jsonError("ResourceNotFoundException");
    if (action === "GetSecretValue") return json({ SecretString: this.secrets.get(id) });
    if (action === "DeleteSecret") {
      this.secrets.delete(id);
      this.#deleting.set(id, this.lingersFor);
    } else {
      this.secrets.set(id, input.SecretString);
    }
    return json({ Name: id });
  }
}

/** CloudFormation's DescribeStacks. A stack is its outputs, each a description and a value. */
export function describeStack(outputs: [string, string][] | undefined, name: string): WireReply {
  if (!outputs) {
    const error = `<Code>ValidationError</Code><Message>Stack with id ${name} does not exist</Message>`;
    return xml(`<ErrorResponse><Error>${error}</Error></ErrorResponse>`, 400);
  }
  const members = outputs.map(
    ([description, value], index) =>
      `<member><OutputKey>Output${index}</OutputKey><Description>${description}</Description><OutputValue>${value}</OutputValue></member>`,
  );
  const stack = `<StackStatus>CREATE_COMPLETE</StackStatus><Outputs>${members.join("")}</Outputs>`;
  return xml(
    `<DescribeStacksResponse><DescribeStacksResult><Stacks><member>${stack}</member></Stacks></DescribeStacksResult></DescribeStacksResponse>`,
  );
}
