import { createContext, use } from "react";
import type { Skillgate } from "../../sdk/client.js";
import type { Caller, Scope } from "../../shared/contract/access.js";

export interface Session extends Caller {
  api: Skillgate;
  /** Whether the key has any of these scopes. */
  can(...scopes: Scope[]): boolean;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  return use(SessionContext) as Session;
}
