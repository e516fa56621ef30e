import { assertEquals } from "@std/assert";
import * as std from "@std/path";
import { basename, dirname, join, resolve } from "../../core/model/paths.ts";

Deno.test("the quick path functions agree with the library's on every short path", () => {
  const parts = ["", "/", ".", "..", "a", ".b", "..c", "d.", " é"];
  const paths = parts.flatMap((a) => parts.flatMap((b) => [a + b, `/${a}/${b}`, `${a}/${b}`]));
  for (const path of paths) {
    assertEquals([dirname(path), basename(path), join(path)], [std.dirname(path), std.basename(path), std.join(path)]);
    for (const other of paths) {
      assertEquals([join(path, other), resolve(path, other)], [std.join(path, other), std.resolve(path, other)]);
    }
  }
});
