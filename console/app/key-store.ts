import { newListeners } from "../ui/listeners.js";

const NAME = "skillgate.key";
const IS_SESSION = "skillgate.isSession";
const { watch, changed } = newListeners();

export function storedKey(): string | null {
  return sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);
}

/** Whether the stored key came from signing in at a provider. Once it has expired, the server can no longer say. */
export function isStoredSession(): boolean {
  return (sessionStorage.getItem(NAME) === null ? localStorage : sessionStorage).getItem(IS_SESSION) === "true";
}

/** The key lasts as long as the tab, unless it is to stay on the device. */
export function storeKey(key: string, { stay = false, isSession = false } = {}): void {
  const storage = stay ? localStorage : sessionStorage;
  storage.setItem(IS_SESSION, String(isSession));
  storage.setItem(NAME, key);
  changed();
}

/** Forgets the key in use, which the server has refused. */
export function forgetKey(): void {
  // A #key= link may have signed this tab in with a different key from the device's saved one. Keep that one.
  if (localStorage.getItem(NAME) === storedKey()) localStorage.removeItem(NAME);
  sessionStorage.removeItem(NAME);
  changed();
}

/** Forgets both this tab's key and the device's. Returns those of them that are sessions. */
export function forgetEveryKey(): string[] {
  const sessions = [sessionStorage, localStorage].flatMap((storage): string[] => {
    const key = storage.getItem(NAME);
    storage.removeItem(NAME);
    return key !== null && storage.getItem(IS_SESSION) === "true" ? [key] : [];
  });
  changed();
  return sessions;
}

export function watchKey(listener: () => void): () => void {
  const stop = watch(listener);
  addEventListener("storage", listener);
  // Back can bring a whole page out of the browser's memory, as it was before signing out.
  addEventListener("pageshow", listener);
  return (): void => {
    stop();
    removeEventListener("storage", listener);
    removeEventListener("pageshow", listener);
  };
}

/** Signs in from `#key=…`, a fragment that browsers never send to a server, and removes it from the address bar. */
export function takeKeyFromAddress(): void {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null) return;
  history.replaceState(history.state, "", location.pathname + location.search);
  if (key) storeKey(key);
}
