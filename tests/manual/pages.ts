// The manual, taken apart.

import { expandGlobSync } from "@std/fs";
import { relative } from "@std/path";
import { ROOT } from "../support/home.ts";

const FENCED = /^```(\w*)\n(.*?)^```$/gms;

/** Each page's `prose` is its text without the fenced `blocks`, and `spans` are the pieces of code in that. */
export const PAGES = ["*.md", "docs/*.md", "plugins/*.md"]
  .flatMap((glob) => [...expandGlobSync(glob, { root: ROOT })])
  .map(({ path }) => {
    const text = Deno.readTextFileSync(path).replaceAll("\r\n", "\n");
    const prose = text.replace(FENCED, "");
    return {
      name: relative(ROOT, path).replaceAll("\\", "/"),
      path,
      text,
      prose,
      blocks: [...text.matchAll(FENCED)].map(([, language, code]) => ({ language, code })),
      spans: [...prose.matchAll(/`([^`]+)`/g)].map(([, span]) => span.replace(/\s+/g, " ")),
    };
  });

export const pageNamed = (wanted) => PAGES.find(({ name }) => name === wanted);
