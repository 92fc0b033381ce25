import "./skills.css";
import { lazy, type ReactNode, Suspense } from "react";
import { Route, Routes } from "react-router";
import { useSession } from "../../app/session.js";
import { PageHeader } from "../../ui/page.js";
import { Loading } from "../../ui/states.js";
import { Tabs } from "../../ui/tabs.js";
import { ImportPage } from "./import/page.js";
import { SkillList } from "./list.js";
import { SkillPage } from "./skill.js";

const Editor = lazy(() => import("./editor/editor.js"));
const TaskForm = lazy(() => import("../tasks/form.js"));

export default function Skills(): ReactNode {
  const { can } = useSession();
  return (
    <Routes>
      <Route index element={<SkillList />} />
      {can("SKILLS:WRITE") && (
        <>
          <Route path="new" element={<NewSkill form={<Editor />} />} />
          <Route path="new/task" element={<NewSkill form={<TaskForm />} />} />
          <Route path="import" element={<ImportPage />} />
        </>
      )}
      <Route path=":skillId/*" element={<SkillPage />} />
    </Routes>
  );
}

function NewSkill({ form }: { form: ReactNode }): ReactNode {
  const tabs = [
    { to: "/skills/new", label: "Instructions", end: true },
    { to: "/skills/new/task", label: "Task" },
  ];
  return (
    <>
      <PageHeader title="New skill" back={{ to: "/skills", label: "Skills" }} />
      <Tabs label="Kind of skill" tabs={tabs} />
      <Suspense fallback={<Loading />}>{form}</Suspense>
    </>
  );
}
