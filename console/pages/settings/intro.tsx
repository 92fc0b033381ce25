import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../ui/button.js";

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
