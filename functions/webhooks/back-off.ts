const FIRST_MS = 1000;
const LONGEST_MS = 10 * 60 * 1000;

/** It doubles from a second. A receiver's `Retry-After`, in seconds, can make it longer. */
export function backOffMs(failures: number, retryAfter = ""): number {
  const asked = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : 0;
  return Math.min(Math.max(FIRST_MS * 2 ** (failures - 1), asked), LONGEST_MS);
}
