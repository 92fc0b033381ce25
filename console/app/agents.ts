import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { Agent } from "../../shared/contract/capabilities.js";
import { all } from "./queries.js";
import { useSession } from "./session.js";

/** Every agent, or none where the key may not read them. */
export function useAgents(): UseQueryResult<Agent[]> {
  const { api, can } = useSession();
  return useQuery({
    queryKey: ["agents", "all"],
    queryFn: ({ signal }) => (can("SKILLS:READ") ? all(api.agents.list({ limit: 200 }, { signal })) : []),
    staleTime: 30_000,
  });
}

/** An agent's name, or its id where the name cannot be known. */
export function useAgentNames(): (id: string) => string {
  const { data } = useAgents();
  return (id: string): string => data?.find((agent) => agent.id === id)?.name ?? id;
}
