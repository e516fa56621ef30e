import { assertEquals } from "@std/assert";
import { dirname, join, relative } from "@std/path";
import { ROOT } from "./support/home.ts";

/** A layer may import itself and those of later rows. */
const LAYERS = [["cli"], ["web"], ["app"], ["plan", "apply", "bridge"], ["sources", "store"], ["host"], ["formats"], [
  "model",
]];

function* sourceFiles(folder) {
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    if (isDirectory) yield* sourceFiles(join(folder, name));
    else if (/\.tsx?$/.test(name)) yield join(folder, name);
  }
}

function imports(folder) {
  const partsOf = (path) => relative(ROOT, path).split(/[\\/]/);
  return [...sourceFiles(join(ROOT, folder))].flatMap((file) =>
    [...Deno.readTextFileSync(file).matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
      .map(([, target]) => [partsOf(file), partsOf(join(dirname(file), target))])
  );
}

Deno.test("imports in the core go one way", () => {
  const rank = (layer) => LAYERS.findIndex((row) => row.includes(layer));
  const wrong = imports("core").filter(([from, to]) =>
    to[0] !== "core" || (from[1] !== to[1] && rank(to[1]) <= rank(from[1]))
  );
  assertEquals(wrong, []);
});

Deno.test("adapters know only the model", () => {
  assertEquals(imports("adapters").filter(([, to]) => to[0] !== "adapters" && to[1] !== "model"), []);
});
