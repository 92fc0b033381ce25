import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { TaskSkill } from "../../../shared/contract/task-skills.js";
import { useSession } from "../../app/session.js";

/** Read afresh on each visit, since a form starts from its first reading. */
export function useTaskSkill(skillId: string): UseQueryResult<TaskSkill> {
  const { api } = useSession();
  return useQuery({
    queryKey: ["task skill", skillId],
    queryFn: ({ signal }) => api.taskSkills.get(skillId, { signal }),
    gcTime: 0,
  });
}
