import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { Button, IconButton } from "./button.js";
import { ErrorNotice } from "./notice.js";

interface DialogProps {
  title: string;
  onClose(): void;
  /** The main button. Without one the dialog only informs. */
  submit?: { label: string; run(): void; danger?: boolean; disabled?: boolean };
  /** What `useAction` gave: the button is busy while it runs, and its error shows. */
  action?: { isPending: boolean; error: Error | null };
  wide?: boolean;
  children: ReactNode;
}

/** A modal form, open for as long as it is rendered. */
export function Dialog({ title, onClose, submit, action, wide, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect((): (() => void) => {
    const element = dialog.current;
    element?.showModal();
    // Closing it before it is removed gives the focus back.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} className={wide ? "wide" : ""} aria-labelledby={id} onCancel={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!action?.isPending) submit?.run();
        }}
      >
        <h2 id={id}>{title}</h2>
        <div className="stack">
          {children}
          <ErrorNotice error={action?.error} />
        </div>
        <div className="row end">
          <Button onClick={onClose}>{submit ? "Cancel" : "Done"}</Button>
          {submit && (
            <Button
              type="submit"
              variant={submit.danger ? "danger" : "primary"}
              disabled={submit.disabled}
              busy={action?.isPending}
            >
              {submit.label}
            </Button>
          )}
        </div>
        <IconButton className="close" icon={X} label="Close" onClick={onClose} />
      </form>
    </dialog>
  );
}
