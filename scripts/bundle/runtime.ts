// The module loader inside the bundle.

/** A chunk that runs on demand. */
export interface Packed {
  /** The chunks that it imports statically. */
  needs: string[];
  /** CommonJS, or with `isGzip` that in gzip and Base64. */
  code: string;
  isGzip: boolean;
}

/** A function that holds only a comment. Unlike a string, that is copied to neither the heap nor the code cache. */
declare const payload: () => void;

/** The exports of each chunk that has run. */
export const loaded = new Map<string, unknown>();
/** Where in the payload each other chunk is, as JSON. */
export const packed = new Map<string, [start: number, end: number]>();
const loading = new Map<string, Promise<void>>();

export async function importChunk(specifier: string): Promise<unknown> {
  if (!loaded.has(specifier) && !loading.has(specifier)) loading.set(specifier, load(specifier));
  await loading.get(specifier);
  return loaded.get(specifier);
}

async function load(specifier: string): Promise<void> {
  const { needs, code, isGzip } = JSON.parse(String(payload).slice(...packed.get(specifier)!)) as Packed;
  for (const need of needs) await importChunk(need);
  const run = new Function("module", "require", "importChunk", "importMeta", isGzip ? await inflate(code) : code);
  const module = { exports: {} };
  run(module, (name: string) => loaded.get(name) ?? requireBuiltIn(name), importChunk, import.meta);
  loaded.set(specifier, module.exports);
}

async function inflate(base64: string): Promise<string> {
  const decoder = new TextDecoder();
  let code = "";
  const packedBytes = ReadableStream.from([Uint8Array.fromBase64(base64)]);
  for await (const bytes of packedBytes.pipeThrough(new DecompressionStream("gzip"))) {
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
