import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { Integration } from "../../shared/contract/integrations.js";
import { all } from "./queries.js";
import { useSession } from "./session.js";

export function useIntegrations(): UseQueryResult<Integration[]> {
  const { api } = useSession();
  return useQuery({
    queryKey: ["integrations"],
    queryFn: ({ signal }) => all(api.integrations.list({ limit: 200 }, { signal })),
  });
}
