// The module loader inside the bundle.

/** The exports of each chunk that has run. */
export const loaded = new Map<string, unknown>();

/** Gives the CommonJS text of each chunk that runs on demand. Functions keep V8 from building the strings at start. */
export const sources = new Map<string, () => string>();

export function importChunk(specifier: string): Promise<unknown> {
  return Promise.resolve(specifier).then(requireChunk);
}

function requireChunk(specifier: string): unknown {
  if (loaded.has(specifier)) return loaded.get(specifier);
  const source = sources.get(specifier);
  if (!source) return requireBuiltIn(specifier);
  const module = { exports: {} };
  const run = new Function("module", "require", "importChunk", "importMeta", source());
  run(module, requireChunk, importChunk, import.meta);
  loaded.set(specifier, module.exports);
  return module.exports;
}

function requireBuiltIn(specifier: string): unknown {
  // Importing `node:process` instead would load Deno's Node layer at every start.
  // deno-lint-ignore no-process-global
  return process.getBuiltinModule("node:module").createRequire(import.meta.url)(specifier);
}

/** Stands in for the one from `node:module`, which `deno bundle` imports at start if any package is CommonJS. */
export function createRequire(): (specifier: string) => unknown {
  return requireBuiltIn;
}
