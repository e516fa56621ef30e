/** Timers take no more than this, and fire at once if given more. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export type Timer = ReturnType<typeof setTimeout>;

/** A timer for a span that the user configured. */
export function afterSeconds(seconds: number, action: () => void): Timer {
  return setTimeout(action, Math.min(seconds * 1000, LONGEST_TIMER_MS));
}

/** Resolves after a while. */
export function delay(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** The result of `work`, or nothing if it takes longer. The work goes on, and its late failure is ignored. */
export async function within<T>(milliseconds: number, work: Promise<T>): Promise<T | undefined> {
  const { promise: expiry, resolve } = Promise.withResolvers<undefined>();
  const timer = afterSeconds(milliseconds / 1000, () => resolve(undefined));
  try {
    return await Promise.race([work, expiry]);
  } finally {
    clearTimeout(timer);
  }
}
