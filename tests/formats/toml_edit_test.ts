import { assert, assertEquals } from "@std/assert";
import { editConfig } from "../../core/formats/edit.ts";
import { problemOf } from "./failure.ts";

const set = (text, path, value, markers) => editConfig(text, "toml", [{ path, value, markers }], "file");
const setServer = (text, name, value) => set(text, ["m", name], value, [`begin ${name}`, `end ${name}`]);

Deno.test("a new TOML entry is a marked table with inline maps", () => {
  const entry = { args: ["a", "b"], env: { "X.Y": "1" } };
  const block = '# begin a.b\n[m."a.b"]\nargs = ["a", "b"]\nenv = { "X.Y" = "1" }\n# end a.b';
  assertEquals(setServer("", "a.b", entry), `${block}\n`);
  assertEquals(setServer("\uFEFFx = 1\r\n", "a.b", entry), `\uFEFFx = 1\n\n${block}\n`.replaceAll("\n", "\r\n"));
  assertEquals(setServer("x = 1 # c", "a.b", entry), `x = 1 # c\n\n${block}`);
});

Deno.test("a marker cannot break out of its comment", () => {
  const added = setServer("", "a\n[evil]\0", {});
  assertEquals(added.split("\n").map((line) => line[0]), ["#", "[", "#", undefined]);
  assertEquals(setServer(added, "a\n[evil]\0", undefined), "");
});

Deno.test("an inline parent stays inline, on one line", () => {
  assertEquals(setServer("m = {}", "a", { x: 1 }), "m = { a = { x = 1 } }");
  assertEquals(setServer("m = { a.x = 1, b = {}, a.y = 2 }", "a", undefined), "m = { b = {} }");
});

Deno.test("an update keeps the spelling of the entry, whatever it is", () => {
  const spellings = [
    ["[m.a]\n  t = 30.0 # c\n[z]\n[m.a.env]\nA = '1'", "[m.a]\n  t = 30.0 # c\n[z]\n[m.a.env]\nA = '1'\nB = 2"],
    ["[m]\n a.env.A = '1'\n 'a' . t = 30", "[m]\n a.env.A = '1'\n a.env.B = 2\n 'a' . t = 30"],
    ["m.a = { env = {A='1'}, t = 3e1 }", "m.a = { env = {A='1', B = 2}, t = 3e1 }"],
    ["m = { a.t = 30, a.env.A = '1' }", "m = { a.t = 30, a.env.A = '1', a.env.B = 2 }"],
  ];
  for (const [before, after] of spellings) {
    assertEquals(setServer(before, "a", { t: 30, env: { A: "1", B: 2 } }), after);
  }
});

Deno.test("a table known only from its sub-table gets a header when it needs one", () => {
  assertEquals(setServer("[m.a.env]\n\n[z]\n", "a", { env: {}, t: 1 }), "[m.a.env]\n\n[m.a]\nt = 1\n\n[z]\n");
});

Deno.test("removing an entry keeps other tables and comments, even between its markers", () => {
  const text =
    "x = 1\n\n# about a\n# begin a\n[m.a]\nt = 1 # why\n\n[projects.p]\ny = 2\n\n[m.a.env]\nA = 1\n# end a\n";
  assertEquals(setServer(text, "a", undefined), "x = 1\n\n# about a\n# why\n\n[projects.p]\ny = 2\n");
});

Deno.test("text that only looks like a marker or a table stays", () => {
  const rest = 's = """\n# begin a\n[m.a]\n"""\n# begin a, or so\n# begin ab\n';
  assertEquals(setServer(`${rest}[m.a]\n`, "a", undefined), rest);
});

Deno.test("markers that an agent left behind are not doubled", () => {
  assertEquals(setServer("x = 1\n# end a\n", "a", {}), "x = 1\n\n# begin a\n[m.a]\n# end a\n");
});

Deno.test("an array of tables gains and loses elements without touching the others", () => {
  const path = ["skills", "config"];
  const one = "[[skills.config]]\npath = 'a' # mine\n\n[tui]\n";
  const two = "[[skills.config]]\npath = 'a' # mine\n\n[[skills.config]]\npath = \"b\"\n\n[tui]\n";
  assertEquals(set(one, path, [{ path: "a" }, { path: "b" }]), two);
  assertEquals(set(two, path, [{ path: "a" }]), one);
  assertEquals(set("[tui]\n", path, [{ path: "b" }]), '[tui]\n\n[[skills.config]]\npath = "b"\n');
  assertEquals(set(two, path, undefined), "# mine\n\n[tui]\n");
});

Deno.test("a new top-level key goes above the tables and below the opening comment", () => {
  assertEquals(set("#:schema s\n\n[t]\n", ["a"], 1), "#:schema s\na = 1\n\n[t]\n");
});

Deno.test("dates, huge numbers, huge strings and TOML 1.1 elsewhere in the file are no obstacle", () => {
  const values = ["1979-05-27 07:32:00Z", "[07:32:00, nan, -inf]", "9223372036854775807", "{\n a = 1, # c\n}"];
  const text = [...values, `"${"x".repeat(1e6)}"`].map((value, index) => `k${index} = ${value}\n`).join("");
  assert(set(text, ["new"], 1) === `${text}new = 1\n`);
});

Deno.test("values that TOML cannot hold are refused", () => {
  for (const value of [null, [null], "\ud800", { "\ud800": 1 }]) {
    assertEquals(problemOf(() => set("", ["a"], value)).code, "not-expressible");
  }
});

Deno.test("thousands of entries are added, updated and removed in one pass each", () => {
  for (const [format, original] of [["toml", "x = 1\n"], ["json", '{\n  "m": {}\n}']]) {
    const apply = (text, value) => {
      const edits = Array.from(
        { length: 5000 },
        (_, n) => ({ path: ["m", `s${n}`], value, markers: [`b${n}`, `e${n}`] }),
      );
      return editConfig(text, format, edits, "file");
    };
    const added = apply(original, { args: ["old"] });
    const updated = apply(added, { args: ["new"] });
    assert(updated === added.replaceAll("old", "new"));
    assertEquals(apply(updated, undefined), original);
  }
});
