/** What a call of a function skill comes to. `text` goes to the model; `value` is what the handler returned. */
export interface FunctionResult {
  text: string;
  isError: boolean;
  value?: unknown;
}

export interface FunctionSkill {
  /** Checks the arguments, then runs the handler. Never rejects: a fault is an error result. */
  run(input: unknown): Promise<FunctionResult>;
}

// On the global object, so that two copies of this package in one process see the same skills.
const REGISTRY = Symbol.for("skillgate.functionSkills.v1");
const holder = globalThis as { [REGISTRY]?: Map<string, FunctionSkill> };

export function functionSkillNamed(name: string): FunctionSkill | undefined {
  return holder[REGISTRY]?.get(name);
}
