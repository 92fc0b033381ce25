import type { Context } from "aws-lambda";
import { log } from "../../log.js";

export type Lambda<Event, Result> = (event: Event, context: Context) => Promise<Result>;

/** Every line that the invocation logs has Lambda's request id, as `function_request_id`. */
export function logged<Event, Result>(handler: Lambda<Event, Result>): Lambda<Event, Result> {
  return (event, context) => {
    log.addContext(context);
    return handler(event, context);
  };
}
