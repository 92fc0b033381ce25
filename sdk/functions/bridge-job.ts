/** What the bridge is to serve: its first argument, as JSON. Values of variables stay out, since arguments are public. */
export type BridgeJob = FunctionJob | ServerJob;

export interface FunctionJob {
  skill: string;
  module: string;
}

export interface ServerJob {
  server: string;
  command: string;
  args: string[];
  envKeys: string[];
  patterns: readonly string[];
}

/** Lists the skills whose bridges a process runs under. */
export const ENCLOSING_BRIDGES = "SKILLGATE_BRIDGES";
