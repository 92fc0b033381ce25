import type { ReactNode } from "react";
import { Route, Routes } from "react-router";
import { NotFound } from "../../app/not-found.js";
import { RunList } from "./list.js";
import { RunPage } from "./run.js";

export default function Runs(): ReactNode {
  return (
    <Routes>
      <Route index element={<RunList />} />
      <Route path=":id" element={<RunPage />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}
