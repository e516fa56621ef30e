// Joins the chunks of a split program into one module. Each chunk appears once, so all share the same instances.

import { basename, fromFileUrl } from "@std/path";
import { type Identifier, parse } from "acorn";
import * as esbuild from "esbuild";
import { pack } from "./pack.ts";
import { precompile } from "./precompile.ts";
import { calledFunctions } from "./train.ts";

type Chunks = ReadonlyMap<string, string>;

const MAIN = "main.js";
const RUNTIME = fromFileUrl(new URL("runtime.ts", import.meta.url));

export async function link(split: Chunks, roots: { eager: RegExp; plain: RegExp }): Promise<string> {
  const chunks = new Map([...split].map(([name, code]) => [name, avoidProcess(redirectImports(code, split))]));
  const names = [...chunks.keys()].filter((name) => name !== MAIN);
  try {
    const [eager, plain] = await Promise.all([roots.eager, roots.plain].map(async (pattern) => {
      const imports = [...chunks.keys()].filter((name) => pattern.test(name)).map((name) => `import "./${name}";`);
      return (await join(imports.join("\n"), chunks)).metafile.inputs;
    }));
    const isEager = (name: string): boolean => `chunk:${name}` in eager;
    const lines = await Promise.all(
      names.filter((name) => !isEager(name)).map(async (name) => {
        const packed = await pack(name, chunks.get(name)!, (other) => chunks.has(other), !(`chunk:${name}` in plain));
        return `\n./${name} ${asAscii(JSON.stringify(packed)).replaceAll("*/", "*\\/")}`;
      }),
    );
    const registry = registryOf(names.filter(isEager), chunks);
    const all = new Map([...chunks, ["registry.js", registry]]);
    const { outputFiles } = await join(`import "./registry.js"; import "./${MAIN}";`, all);
    const [code, rest] = [asAscii(outputFiles[0].text), `function payload(){/*${lines.join("")}\n*/}\n`];
    return precompile(code, await calledFunctions(code + rest)) + rest;
  } finally {
    await esbuild.stop();
  }
}

/** The module that hands the eager chunks' exports to the others. `import *` would define them all at each start. */
function registryOf(names: string[], chunks: Chunks): string {
  const lines = [`import { provide } from "runtime";`];
  const members = names.map((name, index) => {
    const exported = parse(chunks.get(name)!, { ecmaVersion: "latest", sourceType: "module" }).body
      .flatMap((node) => node.type === "ExportNamedDeclaration" ? node.specifiers : [])
      .map((specifier) => (specifier.exported as Identifier).name);
    lines.push(`import { ${exported.map((key) => `${key} as ${key}$${index}`)} } from "./${name}";`);
    return `case "./${name}": return { ${exported.map((key) => `${key}: ${key}$${index}`)} };`;
  });
  return [...lines, `provide((specifier) => { switch (specifier) { ${members.join("\n")} } });`].join("\n");
}

/** One character past ASCII would double the size of every copy that Deno makes of the bundle. */
function asAscii(code: string): string {
  return code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Hands the dynamic imports of chunks to the loader. Any other, such as that of a plugin, stays with Deno. */
function redirectImports(code: string, chunks: Chunks): string {
  return code.replace(
    /\bimport(\("\.\/([^"]+)"\))/g,
    (call: string, args: string, name: string) => chunks.has(name) ? `importChunk${args}` : call,
  );
}

/** `@std/path` asks `process` before it asks `Deno`, and merely reading that global loads Deno's Node layer. */
function avoidProcess(code: string): string {
  return code.replace(/\bglobal\.process\?\.(platform|cwd)\b/g, "undefined");
}

/** Bundles `contents` with the chunks that it imports statically. */
function join(contents: string, chunks: Chunks): Promise<esbuild.BuildResult<{ write: false; metafile: true }>> {
  const fromMemory: esbuild.Plugin = {
    name: "chunks",
    setup(build: esbuild.PluginBuild): void {
      build.onResolve({ filter: /^\.\// }, ({ path }) => ({ path: basename(path), namespace: "chunk" }));
      build.onResolve({ filter: /^(runtime|node:module)$/ }, () => ({ path: RUNTIME }));
      build.onLoad({ filter: /./, namespace: "chunk" }, ({ path }) => ({
        contents: `import { importChunk } from "runtime";\n${chunks.get(path)}`,
      }));
    },
  };
  return esbuild.build({
    stdin: { contents },
    bundle: true,
    format: "esm",
    platform: "node",
    minify: true,
    plugins: [fromMemory],
    metafile: true,
    write: false,
  });
}
