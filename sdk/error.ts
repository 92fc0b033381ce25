import type { ProblemDetails } from "../shared/contract/common.js";

/** A request that failed. `status` is 0 where no reply came. */
export class SkillgateError extends Error {
  override readonly name = "SkillgateError";
  readonly status: number;
  readonly code: string;
  readonly detail: string;
  readonly errors: NonNullable<ProblemDetails["errors"]>;

  constructor({ status, code, detail, errors = [] }: Omit<ProblemDetails, "title">, options?: ErrorOptions) {
    super(detail, options);
    this.status = status;
    this.code = code;
    this.detail = detail;
    this.errors = errors;
  }
}

export function invalidArgument(detail: string): SkillgateError {
  return new SkillgateError({ status: 0, code: "invalid_argument", detail });
}

export function unreachable(url: URL, cause: unknown): SkillgateError {
  const detail = `Cannot reach ${url.origin} (${reasonOf(cause)}). Check the URL, and that the server is running.`;
  return new SkillgateError({ status: 0, code: "unreachable", detail }, { cause });
}

/** A reply from something else than Skillgate: a proxy, a file store, or another program at that address. */
export function unexpectedReply(url: URL, status: number): SkillgateError {
  const advice = status >= 500 || status === 429 ? "Try again later." : "Check the URL.";
  const detail = `${url.origin} answered ${status}, but not as Skillgate does. ${advice}`;
  return new SkillgateError({ status, code: "unexpected_reply", detail });
}

/** Node's fetch says only "fetch failed", and keeps the reason in its cause. */
function reasonOf(error: unknown): string {
  const { message, cause } = error as { message?: string; cause?: { code?: string; message?: string } };
  return cause?.code ?? cause?.message ?? message ?? "no reply";
}
