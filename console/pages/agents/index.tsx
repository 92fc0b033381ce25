import type { ReactNode } from "react";
import { Route, Routes } from "react-router";
import { AgentPage } from "./agent.js";
import { AgentList } from "./list.js";

export default function Agents(): ReactNode {
  return (
    <Routes>
      <Route index element={<AgentList />} />
      <Route path=":id/*" element={<AgentPage />} />
    </Routes>
  );
}
