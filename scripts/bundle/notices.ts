// Gathers the licences of the packages whose code is in the bundle.

import { dirname, join, resolve } from "@std/path";

/** The file that goes with every copy of the bundle. */
export const NOTICES = "THIRD_PARTY_NOTICES.txt";

const PREFACE =
  `agb holds code from the packages below. Its executables also hold the Deno runtime ${Deno.version.deno}, whose
licence (MIT) and sources are at https://github.com/denoland/deno/tree/v${Deno.version.deno}.`;

/** `deno bundle` heads the code of each module with its path. */
const MODULE_PATH = /^\/\/ (.*[\\/].*\.[cm]?js)$/gm;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)\b/i;
/** Code that a package took from elsewhere is credited only in its comments. */
const CREDIT = /^\/\*![^]*?\*\/|(?<=^[ /*]+)Copyright\b.*/gm;

/** The text of `NOTICES` for unminified chunks, which were bundled in `root`. */
export function noticesFor(chunks: readonly string[], root: string): string {
  const paths = chunks.flatMap((code) => [...code.matchAll(MODULE_PATH)].map(([, path]) => resolve(root, path)));
  const packages = Map.groupBy(new Set(paths.toSorted()), packageOf);
  const sections = [...packages].flatMap(([folder, modules]) =>
    folder && folder !== resolve(root) ? sectionFor(folder, modules, root) : []
  );
  return `${[PREFACE, ...sections.sort()].join(`\n\n${"=".repeat(80)}\n\n`)}\n`;
}

/** The folder of the package that a module belongs to. Nothing for a comment that only looks like a path. */
function packageOf(module: string): string | undefined {
  if (textOf(module) === undefined) return undefined;
  for (let folder = dirname(module); folder !== dirname(folder); folder = dirname(folder)) {
    // A package.json without a version only describes a subfolder.
    if (manifestIn(folder).version) return folder;
  }
  throw new Error(`${module} is in the bundle, but in no package`);
}

function sectionFor(folder: string, modules: string[], root: string): string {
  const { name, version, license } = manifestIn(folder);
  const files = [...Deno.readDirSync(folder)].filter((entry) => entry.isFile && LICENCE_FILE.test(entry.name));
  const texts = files.map((file) => file.name).sort().map((file) => textOf(join(folder, file))!.trim());
  if (texts.length === 0 && license !== "MIT") throw new Error(`${name} is in the bundle, but has no licence file`);
  // Our own licence has the standard terms of that one.
  const terms = texts.join("\n\n") || textOf(join(root, "LICENSE"))!.replace(/^[^]*?(?=Permission is)/, "").trim();
  const credits = new Set(modules.flatMap((module) => textOf(module)!.match(CREDIT) ?? []));
  const further = [...credits].filter((credit) => !terms.includes(credit)).join("\n");
  return [`${name} ${version} (${license})`, further, terms].filter(Boolean).join("\n\n");
}

function manifestIn(folder: string): { name?: string; version?: string; license?: string } {
  return JSON.parse(textOf(join(folder, "package.json")) ?? "{}");
}

function textOf(path: string): string | undefined {
  try {
    return Deno.readTextFileSync(path).replaceAll("\r\n", "\n");
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}
