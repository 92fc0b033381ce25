import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../ui/button.js";
import { Visible } from "../../ui/visible.js";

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

/** The line over a tab's table. Without `onAdd` there is no button. */
export function Intro({
  add,
  onAdd,
  children,
}: {
  add: string;
  onAdd: (() => void) | false;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="row settings-intro">
      <p className="muted">{children}</p>
      {onAdd && (
        <Button variant="primary" icon={Plus} onClick={onAdd}>
          {add}
        </Button>
      )}
    </div>
  );
}

/** The whole text where a placeholder keeps it from parsing. */
export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).host : url;
}
