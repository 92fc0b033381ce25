import { Lock } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { Navigate, Route, Routes } from "react-router";
import type { Scope } from "../../../shared/contract/access.js";
import { NotFound } from "../../app/not-found.js";
import { useSession } from "../../app/session.js";
import { PageHeader } from "../../ui/page.js";
import { Empty } from "../../ui/states.js";
import { Tabs } from "../../ui/tabs.js";
import { Flows } from "./flows.js";
import { General } from "./general.js";
import { Integrations } from "./integrations.js";
import { Keys } from "./keys.js";
import { Secrets } from "./secrets.js";
import { Subscriptions } from "./subscriptions.js";
import { Tools } from "./tools.js";
import "./settings.css";

const PARTS: { path: string; label: string; scope: Scope; Page: ComponentType }[] = [
  { path: "general", label: "General", scope: "ADMIN", Page: General },
  { path: "tools", label: "Tools", scope: "SKILLS:READ", Page: Tools },
  { path: "flows", label: "Flows", scope: "SKILLS:READ", Page: Flows },
  { path: "integrations", label: "Integrations", scope: "SKILLS:READ", Page: Integrations },
  { path: "secrets", label: "Secrets", scope: "ADMIN", Page: Secrets },
  { path: "keys", label: "Keys", scope: "ADMIN", Page: Keys },
  { path: "subscriptions", label: "Subscriptions", scope: "ADMIN", Page: Subscriptions },
];

export default function Settings(): ReactNode {
  const { can } = useSession();
  const tabs = PARTS.filter(({ scope }) => can(scope)).map(({ path, label }) => ({ to: `/settings/${path}`, label }));
  return (
    <>
      <PageHeader title="Settings" />
      <Tabs label="Settings" tabs={tabs} />
      <Routes>
        <Route index element={<Navigate to={tabs[0]?.to ?? "/"} replace />} />
        {PARTS.map(({ path, label, scope, Page }) => (
          <Route
            key={path}
            path={path}
            element={
              can(scope) ? (
                <Page />
              ) : (
                <Empty icon={Lock} title={`Your key cannot open ${label}`}>
                  It needs the scope {scope}.
                </Empty>
              )
            }
          />
        ))}
        <Route path="*" element={<NotFound />} />
      </Routes>
    </>
  );
}
