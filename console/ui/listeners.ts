/** Those who wait for a value outside React to change. */
export interface Listeners {
  /** As `useSyncExternalStore` wants it: returns a function that stops the watching. */
  watch(listener: () => void): () => void;
  changed(): void;
}

export function newListeners(): Listeners {
  const listeners = new Set<() => void>();
  return {
    watch(listener): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    changed(): void {
      for (const listener of listeners) listener();
    },
  };
}
