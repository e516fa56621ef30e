// The module loader inside the bundle.

/** A chunk that runs on demand. */
export interface Packed {
  /** The chunks that it imports statically. */
  needs: string[];
  /** CommonJS, or with `isCompressed` that in Brotli and Base64. */
  code: string;
  isCompressed: boolean;
}

/** A function that holds only a comment. Unlike a string, that is copied to neither the heap nor the code cache. */
declare const payload: () => void;

/** The exports of each chunk that has been asked for. */
const loaded = new Map<string, unknown>();
const loading = new Map<string, Promise<void>>();
let eagerExports: (specifier: string) => unknown;

export function provide(exportsOf: typeof eagerExports): void {
  eagerExports = exportsOf;
}

export async function importChunk(specifier: string): Promise<unknown> {
  if (!loading.has(specifier)) loading.set(specifier, load(specifier));
  await loading.get(specifier);
  return loaded.get(specifier);
}

async function load(specifier: string): Promise<void> {
  loaded.set(specifier, eagerExports(specifier) ?? await run(specifier));
}

/** Each line of the payload is a specifier and its chunk as JSON. */
async function run(specifier: string): Promise<unknown> {
  const lines = String(payload);
  const start = lines.indexOf(`\n${specifier} `) + 1 + specifier.length;
  const { needs, code, isCompressed } = JSON.parse(lines.slice(start, lines.indexOf("\n", start))) as Packed;
  for (const need of needs) await importChunk(need);
  const body = isCompressed ? await inflate(code) : code;
  const define = new Function("module", "require", "importChunk", "importMeta", body);
  const module = { exports: {} };
  define(module, (name: string) => loaded.get(name) ?? requireBuiltIn(name), importChunk, import.meta);
  return module.exports;
}

async function inflate(base64: string): Promise<string> {
  const decoder = new TextDecoder();
  let code = "";
  const packedBytes = ReadableStream.from([Uint8Array.fromBase64(base64)]);
  for await (const bytes of packedBytes.pipeThrough(new DecompressionStream("brotli"))) {
    code += decoder.decode(bytes, { stream: true });
  }
  return code;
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
