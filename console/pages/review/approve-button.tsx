import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../ui/button.js";

interface ApproveButtonProps {
  label: string;
  busy: boolean;
  disabled?: boolean;
  approve(): void;
}

/** It appears where "Next request" was, so the second half of a double click must not approve. */
export function ApproveButton({ label, approve, ...state }: ApproveButtonProps): ReactNode {
  return (
    <Button variant="primary" icon={Check} {...state} onClick={({ detail: clicks }) => clicks < 2 && approve()}>
      {label}
    </Button>
  );
}
