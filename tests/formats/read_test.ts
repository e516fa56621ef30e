import { assert, assertEquals } from "@std/assert";
import { positionOf, readConfig, readUserJson } from "../../core/formats/read.ts";
import { ESCAPED_BRACE } from "../../core/model/adapter.ts";
import { problemOf } from "./failure.ts";

const refusal = (text, format) => problemOf(() => readConfig(text, format, "file"));

Deno.test("text that holds no value is an empty object", () => {
  for (const format of ["json", "jsonc", "jsonc-template", "toml"]) {
    for (const text of ["", " \r\n\t", "\uFEFF"]) assertEquals(Object.keys(readConfig(text, format, "file")), []);
  }
  assertEquals(readConfig("// a\n/* b */", "jsonc", "file"), {});
});

Deno.test("JSONC may have a byte order mark, comments and trailing commas", () => {
  const text = '\uFEFF// top\r\n{ "a": [1, -2.5e1, null, true, false,], /* "b": 2 */ "c": "//\\u00e9", }';
  assertEquals(readConfig(text, "jsonc", "file"), { a: [1, -25, null, true, false], c: "//é" });
});

Deno.test("plain JSON with a comment or a trailing comma is refused, since the agent cannot read it", () => {
  for (const [text, where] of [["{\n  /* x */ }", "file:2:3"], ['{"a": [1,\n]}', "file:1:9"], ["// x", "file:1:1"]]) {
    const problem = refusal(text, "json");
    assertEquals([problem.code, problem.where], ["not-strict-json", where]);
    assert(problem.message.includes("the agent itself cannot read"));
  }
});

Deno.test("a syntax error gives its place and cause, and never quotes the file", () => {
  const cases = [
    ["jsonc", '{\n"key": sk_SECRET}', "file:2:8", "without double quotes"],
    ["json", '{"a": "SECRET" "b": 1}', "file:1:16", "a comma or a closing } is missing"],
    ["json", '{"a": "C:\\SECRET"}', "file:1:7", "unknown escape"],
    ["json", '{"a": "SECRET"', "file:1:15", "ends too early"],
    ["json", '{"a": "SECRET', "file:1:7", "never closed"],
    ["jsonc", '{} "SECRET"', "file:1:4", "more text"],
    ["jsonc", '{"SECRET": 1,,}', "file:1:14", "a key in double quotes is missing"],
    ["toml", '\uFEFFa = 1\nkey = "SECRET', "file:2:7", "unfinished string"],
    ["toml", "[SECRET]\n[SECRET]", "file:2:2", "already defined"],
  ];
  for (const [format, text, where, cause] of cases) {
    const problem = refusal(text, format);
    assertEquals(problem.where, where);
    assert(problem.message.includes(cause) && problem.remedy, problem.message);
    assert(!JSON.stringify(problem).includes("SECRET"));
  }
});

Deno.test("a root that is not an object is refused", () => {
  for (const text of ["[]", "null", "0", '""', "// c\nnull"]) {
    assertEquals(refusal(text, "jsonc").code, "not-an-object");
  }
});

Deno.test("nesting is accepted up to the limit, and refused beyond it without overflowing", () => {
  const brackets = (levels) => "[".repeat(levels - 1) + "]".repeat(levels - 1);
  const spellings = [
    ["json", (levels) => `{"a":${brackets(levels)}}`],
    ["jsonc", (levels) => `/* [[ */ {"a":${brackets(levels)},}`],
    ["toml", (levels) => `a = ${brackets(levels)}`],
    ["toml", (levels) => `${"a.".repeat(levels - 1)}a = 1`],
  ];
  for (const [format, nested] of spellings) {
    assertEquals(Object.keys(readConfig(nested(200), format, "file")), ["a"]);
    for (const levels of [201, 100_000]) assert(refusal(nested(levels), format).message.includes("limit of 200"));
  }
});

Deno.test("__proto__ is a key like any other", () => {
  const texts = { json: '{"__proto__":{"x":1}}', jsonc: '{"__proto__":{"x":1},}', toml: "__proto__.x = 1" };
  for (const [format, text] of Object.entries(texts)) {
    assertEquals(JSON.stringify(readConfig(text, format, "file")), texts.json);
  }
});

Deno.test("TOML values that JSON lacks are read", () => {
  const { big, day, high, odd } = readConfig(
    "big=9223372036854775807\nday=2024-02-29\nhigh=inf\nodd=nan",
    "toml",
    "file",
  );
  assertEquals([big, day.toISOString(), high, odd], [2n ** 63n - 1n, "2024-02-29", Infinity, NaN]);
});

Deno.test("a template's escaped brace differs from one that starts a replacement", () => {
  const text = String.raw`{"a": ["{env:A}", "\u007benv:A}", "\u007Bfile:f}", "\u007bx}", "\\u007benv:A}"]}`;
  assertEquals(readConfig(text, "jsonc-template", "file").a, [
    "{env:A}",
    `${ESCAPED_BRACE}env:A}`,
    `${ESCAPED_BRACE}file:f}`,
    "{x}",
    "\\u007benv:A}",
  ]);
  assertEquals(readConfig(text, "jsonc", "file").a[1], "{env:A}");
});

Deno.test("a user's file may not set a key twice, however it is spelled", () => {
  for (const start of ["", "/* c */"]) {
    const problem = problemOf(() => readUserJson(`${start}{"x": [{\n"a": 1,\n"b": 2,\n"\\u0061" : 3}]}`, "file"));
    assertEquals([problem.code, problem.where], ["duplicate-key", "file:4:1"]);
    assert(problem.message.includes("line 2 and line 4"));
  }
  assertEquals(readUserJson('{"a": {"a": "\\":"}, "b": ":"}', "file"), { a: { a: '":' }, b: ":" });
});

Deno.test("a position is that of the key, or of its nearest parent", () => {
  const text = '\uFEFF// c\r\n{\r\n  "a": {\r\n    "b": [1, { "c": 2 }],\r\n  },\r\n}';
  assertEquals(positionOf(text, ["a", "b"]), "4:5");
  assertEquals(positionOf(text, ["a", "b", 1, "c"]), "4:16");
  assertEquals(positionOf(text, ["a", "b", 0, "c"]), "4:11");
  assertEquals(positionOf(text, ["a", "missing", "b"]), "3:3");
  assertEquals(positionOf(text, ["missing"]), "2:1");
  assertEquals(positionOf("", ["a"]), "1:1");
});

Deno.test("TOML with two byte order marks is refused with its place", () => {
  assertEquals(problemOf(() => readConfig("\uFEFF\uFEFFa = 1\n", "toml", "file")).where, "file:1:1");
});
