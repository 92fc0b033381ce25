import type { ReactNode } from "react";
import "./agents.css";

/** An empty table among several, which needs no more than a line. */
export function None({ children }: { children: ReactNode }): ReactNode {
  return <p className="muted none-line">{children}</p>;
}
