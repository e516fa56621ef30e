import { assertEquals } from "@std/assert";
import { editConfig } from "../../core/formats/edit.ts";
import { ESCAPED_BRACE } from "../../core/model/adapter.ts";
import { problemOf } from "./failure.ts";

const set = (text, path, value, format = "jsonc") =>
  editConfig(text, format, [{ path: path.split("."), value }], "file");

Deno.test("a new JSON file has two-space indents and a final newline", () => {
  assertEquals(set("", "m.a", { args: [1] }), `${JSON.stringify({ m: { a: { args: [1] } } }, null, 2)}\n`);
  assertEquals(set("// mine\n", "a", 1), '// mine\n{\n  "a": 1\n}\n');
});

Deno.test("new JSON follows the file's indents, line ends and commas", () => {
  const cases = [
    ['\uFEFF{\r\n\t"a": 1\r\n}', '\uFEFF{\r\n\t"a": 1,\r\n\t"b": {\r\n\t\t"c": 2\r\n\t}\r\n}'],
    ['{\n    "a": 1, // why\n}\n', '{\n    "a": 1, // why\n    "b": {\n        "c": 2\n    },\n}\n'],
    ['{\n  "a": 1 // why\n}', '{\n  "a": 1, // why\n  "b": {\n    "c": 2\n  }\n}'],
    ['{\n  "b": {}\n}', '{\n  "b": {\n    "c": 2\n  }\n}'],
    ['{"a":1}', '{"a":1,"b":{"c":2}}'],
    ['{ "a": 1 }', '{ "a": 1, "b": {"c": 2} }'],
  ];
  for (const [before, after] of cases) assertEquals(set(before, "b.c", 2), after);
});

Deno.test("removing a JSON entry keeps the comments around it", () => {
  const text = '{\n  "a": 1,\n  // above\n  "b": 2 /* between */, // after\n  "c": 3 // last\n}';
  assertEquals(set(text, "b", undefined), '{\n  "a": 1,\n  // above\n  /* between */ // after\n  "c": 3 // last\n}');
  assertEquals(set(text, "c", undefined), '{\n  "a": 1,\n  // above\n  "b": 2 /* between */ // after\n  // last\n}');
});

Deno.test("updating a JSON entry touches only what differs", () => {
  const text = (middle) => `{"s": {"t": 3.0e1, /* c */ "args": [\n  "\\u0061", // first\n${middle}  "z" // last\n]}}`;
  assertEquals(set(text(""), "s", { args: ["a", "m", "z"], t: 30 }), text('  "m",\n'));
  assertEquals(set(text('  "m",\n'), "s", { args: ["a", "n", "z"], t: 30 }), text('  "n",\n'));
  assertEquals(set(text('  "m",\n'), "s", { args: ["a", "z"], t: 30 }), text(""));
});

Deno.test("numbers that JavaScript cannot hold keep their spelling", () => {
  const text = (value) => `{"big": [12345678901234567890, 1e999, -0], "a": ${value}}`;
  assertEquals(set(text(1), "a", 2), text(2));
});

Deno.test("of a repeated key, an update changes the one that counts and a deletion takes all", () => {
  assertEquals(set('{"a": 1, "b": 0, "a": 2}', "a", 3), '{"a": 1, "b": 0, "a": 3}');
  assertEquals(set('{"a": 1, "b": 0, "a": 2}', "a", undefined), '{"b": 0}');
});

Deno.test("deleting what is absent creates no parent", () => {
  assertEquals(set("", "m.a", undefined), "");
});

Deno.test("a parent that is not an object is refused", () => {
  for (const parent of ["null", "[]", '"x"']) {
    assertEquals(problemOf(() => set(`{"m": ${parent}}`, "m.a", 1)).code, "not-an-object");
  }
});

Deno.test("a template's escaped brace is written as an escape", () => {
  const escaped = String.raw`{"a": "\u007benv:A}"}`;
  assertEquals(set('{"a": "{env:A}"}', "a", `${ESCAPED_BRACE}env:A}`, "jsonc-template"), escaped);
  assertEquals(set(escaped, "a", "{env:A}", "jsonc-template"), '{"a": "{env:A}"}');
});

Deno.test("an edit that would not read back as intended is refused", () => {
  assertEquals(problemOf(() => set("{}", "a", NaN)).code, "unsafe-edit");
});
