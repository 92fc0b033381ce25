const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const cleanUps = new Set<() => void>();

/** A signal ends the process without running a `finally`. Until the answer is called, it runs `cleanUp` first. */
export function onInterrupt(cleanUp: () => void): () => void {
  if (cleanUps.size === 0) for (const signal of SIGNALS) process.on(signal, end);
  cleanUps.add(cleanUp);
  return (): void => {
    cleanUps.delete(cleanUp);
    if (cleanUps.size === 0) stopListening();
  };
}

function end(signal: NodeJS.Signals): void {
  try {
    for (const cleanUp of cleanUps) cleanUp();
  } finally {
    // By the signal itself, so that a shell's loop stops too.
    stopListening();
    process.kill(process.pid, signal);
  }
}

function stopListening(): void {
  for (const signal of SIGNALS) process.off(signal, end);
}
