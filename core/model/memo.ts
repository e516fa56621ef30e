/** Runs `action` once, and afterwards gives the same result or throws the same error. */
export function once<T>(action: () => T): () => T {
  let outcome: { result: T } | { error: unknown } | undefined;
  return () => {
    try {
      outcome ??= { result: action() };
    } catch (error) {
      outcome = { error };
    }
    if ("error" in outcome) throw outcome.error;
    return outcome.result;
  };
}

/** Runs `compute` once for each key. */
export function memoize<K, T>(compute: (key: K) => T): (key: K) => T {
  const known = new Map<K, T>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) known.set(key, value = compute(key));
    return value as T;
  };
}
