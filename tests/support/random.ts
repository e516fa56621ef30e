/** A small seeded generator, so that a failing case can be run again. */
export function seededRandom(seed: number) {
  let state = seed;
  /** From 0 up to, but not including, 1. A counter is scrambled, so neighbouring seeds are unrelated. */
  const next = (): number => {
    let bits = state = (state + 0x9e3779b9) | 0;
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
  const below = (limit: number): number => Math.floor(next() * limit);
  return {
    next,
    below,
    chance: (probability: number): boolean => next() < probability,
    pick: <T>(choices: readonly T[]): T => choices[below(choices.length)],
    /** Up to `most` results of `make`. */
    some: <T>(most: number, make: (index: number) => T): T[] =>
      Array.from({ length: below(most + 1) }, (_, index) => make(index)),
    shuffled: <T>(items: readonly T[]): T[] =>
      items.map((item) => ({ item, rank: next() })).sort((a, b) => a.rank - b.rank).map(({ item }) => item),
  };
}

export type Random = ReturnType<typeof seededRandom>;

/** The seeds of a property test. AGB_FUZZ_ROUNDS and AGB_FUZZ_SEED widen the search. */
export function seeds(rounds: number): number[] {
  const first = Number(Deno.env.get("AGB_FUZZ_SEED") ?? 1);
  return Array.from({ length: Number(Deno.env.get("AGB_FUZZ_ROUNDS") ?? rounds) }, (_, index) => first + index);
}

/** Runs `check` once for each seed, and names the seed that fails. */
export function forEachSeed(rounds: number, check: (random: Random) => void): void {
  for (const seed of seeds(rounds)) {
    try {
      check(seededRandom(seed));
    } catch (cause) {
      throw new Error(`Failed with AGB_FUZZ_SEED=${seed} AGB_FUZZ_ROUNDS=1`, { cause });
    }
  }
}
