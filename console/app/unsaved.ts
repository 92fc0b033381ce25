import { useId, useLayoutEffect, useSyncExternalStore } from "react";
import { newListeners } from "../ui/listeners.js";

// Every form with unsaved changes is listed here, so that whatever would end it can ask first.

const forms = new Set<string>();
const { watch, changed } = newListeners();

function release(id: string): void {
  if (forms.delete(id)) changed();
}

/** Lists a form while it is `dirty`. After a save, call what this returns before leaving, so that nothing is asked. */
export function useUnsaved(dirty: boolean): () => void {
  const id = useId();
  useLayoutEffect((): (() => void) | undefined => {
    if (!dirty) return;
    forms.add(id);
    changed();
    return () => release(id);
  }, [dirty, id]);
  return () => release(id);
}

export function hasUnsaved(): boolean {
  return forms.size > 0;
}

export function useHasUnsaved(): boolean {
  return useSyncExternalStore(watch, hasUnsaved);
}

/** For when the user has agreed to lose the changes, just before their page is closed. */
export function giveUpUnsaved(): void {
  forms.clear();
  changed();
}
