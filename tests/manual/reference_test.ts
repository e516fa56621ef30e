// What the manual names exists, and what exists is in the manual.

import { assert, assertEquals } from "@std/assert";
import { existsSync } from "@std/fs";
import { dirname, join, resolve } from "@std/path";
import { COMMANDS } from "../../core/cli/commands.ts";
import { GLOBAL_FLAGS } from "../../core/cli/flags.ts";
import { parseCommandLine } from "../../core/cli/parse.ts";
import { PRESETS } from "../../core/sources/presets.ts";
import { Home, ROOT } from "../support/home.ts";
import { pageNamed, PAGES } from "./pages.ts";

const flagsIn = (text) => [...text.matchAll(/(?<![\w-])--([a-z][a-z-]*)/g)].map(([, flag]) => flag);
const codeOf = ({ spans, blocks }) => [...spans, ...blocks.flatMap(({ code }) => code.split("\n"))];

function anchorsOf({ prose }) {
  return [...prose.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
  );
}

Deno.test("every link in the manual leads to a file, and to a heading in it", () => {
  const broken = PAGES.flatMap(({ name, path, prose }) =>
    [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, file, anchor]) => {
      const target = file ? resolve(dirname(path), file) : path;
      const page = PAGES.find((page) => page.path === target);
      return anchor ? !page || !anchorsOf(page).includes(anchor) : !existsSync(target);
    }).map(([link]) => `${name}: ${link}`)
  );
  assertEquals(broken, []);
});

Deno.test("the README lists every page", () => {
  const { prose } = pageNamed("README.md");
  assertEquals(PAGES.map(({ name }) => name).filter((name) => /^docs/.test(name) && !prose.includes(`(${name})`)), []);
});

Deno.test("every command and flag in --help is on the page of commands", async () => {
  using home = new Home();
  const { spans } = pageNamed("docs/commands.md");
  const documented = new Set(spans.flatMap(flagsIn));
  const missing = flagsIn((await home.ok("--help")).out.split("Flags for")[1]).filter((flag) => !documented.has(flag));
  for (const { name } of COMMANDS) {
    if (!spans.some((span) => `${span} `.startsWith(`${name} `))) missing.push(name);
    const { out } = await home.ok(...name.split(" "), "--help");
    missing.push(...flagsIn(out.split("Example:")[0]).filter((flag) => !documented.has(flag)));
  }
  assertEquals([...new Set(missing)], []);
});

Deno.test("every agb command that the manual mentions exists, and takes the flags that it is given", () => {
  const mentions = PAGES.flatMap((page) =>
    codeOf(page).flatMap((code) => [...code.matchAll(/(?:^|[ /(])agb ([a-z].*?)(?= -- | && | #|\)|$)/g)])
      .map(([, line]) => [page.name, line])
  );
  const wrong = mentions.filter(([, line]) => {
    const words = line.split(" ");
    // A mention may stop at a group, such as `agb skill`.
    const meant = COMMANDS.filter(({ name }) =>
      name.split(" ").every((word, index) => (words[index] ?? word).split(/\\?\|/).includes(word))
    );
    return !meant.some(({ flags }) => flagsIn(line).every((flag) => [...flags, ...GLOBAL_FLAGS].includes(flag)));
  });
  assertEquals(wrong, []);
  assert(mentions.length > 50);
});

Deno.test("the example in each command's help is a valid use of it", () => {
  for (const { name, example } of COMMANDS) {
    assertEquals(parseCommandLine(example.split(/(?:^|\| )agb /)[1].split(" ")).command.name, name);
  }
});

Deno.test("every task that the manual mentions exists", () => {
  const { tasks } = JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json")));
  const named = PAGES.flatMap(codeOf).flatMap((code) => /deno(?:@[\d.]+)? task ([\w:]+)/.exec(code)?.[1] ?? []);
  assertEquals([named.includes("test"), named.filter((task) => !(task in tasks))], [true, []]);
});

Deno.test("the manual names every ready server, and every key of the manifest", () => {
  const keysOf = (schema) =>
    Object.entries(typeof schema === "object" && schema || {})
      .flatMap(([key, value]) => [...key === "properties" ? Object.keys(value) : [], ...keysOf(value)]);
  const keys = keysOf(JSON.parse(Deno.readTextFileSync(join(ROOT, "setup.schema.json"))));
  const words = new Set(PAGES.flatMap(codeOf).flatMap((code) => code.match(/[\w$-]+/g) ?? []));
  assertEquals([...PRESETS.keys(), ...new Set(keys)].filter((name) => !words.has(name)), []);
});
