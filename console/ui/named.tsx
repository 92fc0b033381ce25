import type { ReactNode } from "react";
import { Visible } from "./visible.js";

/** A table's first cell: a name, over one line that says what it is. */
export function Named({
  name,
  about,
  children,
}: {
  name: ReactNode;
  about?: string | null;
  children?: ReactNode;
}): ReactNode {
  return (
    <>
      <div className="row">
        <strong className="clip">{typeof name === "string" ? <Visible text={name} /> : name}</strong>
        {children}
      </div>
      {about && (
        <div className="muted clip">
          <Visible text={about.slice(0, 300)} />
        </div>
      )}
    </>
  );
}
