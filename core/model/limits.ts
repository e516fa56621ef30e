/** Input past these is refused before any work is done on it. */
export const LIMITS = {
  configBytes: 256 * 1024 * 1024,
  nesting: 200,
  servers: 10_000,
  skills: 20_000,
} as const;
