import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { Agent, Flow, Tool } from "../../../shared/contract/capabilities.js";
import { all } from "../../app/queries.js";
import { useSession } from "../../app/session.js";

/** Something that an agent can hold. */
export interface Holding {
  id: string;
  field: "toolIds" | "flowIds" | "agentIds";
  name: string;
  kind: string;
  description: string | null;
  caveat?: string;
}

const TOOL_KINDS: Record<Tool["type"], string> = { client: "Client tool", http: "HTTP tool", mcp: "MCP tool" };

function ofTool({ id, name, description, type, approvalRequired }: Tool): Holding {
  const caveat = approvalRequired ? "Approval for each call" : undefined;
  return { id, field: "toolIds", name, description, kind: TOOL_KINDS[type], caveat };
}

function ofFlow({ id, name, description, status }: Flow): Holding {
  const caveat = status === "draft" ? "Not callable until published" : undefined;
  return { id, field: "flowIds", name, description, kind: "Flow", caveat };
}

function ofAgent({ id, name, description }: Agent): Holding {
  return { id, field: "agentIds", name, description, kind: "Subagent" };
}

export function useHoldings(): UseQueryResult<Holding[]> {
  const { api } = useSession();
  return useQuery({
    queryKey: ["holdings"],
    async queryFn({ signal }): Promise<Holding[]> {
      const [tools, flows, agents] = await Promise.all([
        all(api.tools.list({ limit: 200 }, { signal })),
        all(api.flows.list({ limit: 200 }, { signal })),
        all(api.agents.list({ limit: 200 }, { signal })),
      ]);
      return [...tools.map(ofTool), ...flows.map(ofFlow), ...agents.map(ofAgent)];
    },
  });
}
