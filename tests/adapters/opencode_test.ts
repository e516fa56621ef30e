import { assertEquals } from "@std/assert";
import { opencode } from "../../adapters/opencode.ts";
import { ESCAPED_BRACE } from "../../core/model/adapter.ts";
import { ADDRESS as url, casesFor, http, sse, stdio } from "./support.ts";

const { writes, refuses, reads, cannotRead } = casesFor(opencode);
const local = { type: "local", command: ["node"] };

writes("a stdio server", stdio({ args: ["${X}/y", ["${X}"]], env: { A: "pa$word", B: "${C}" }, cwd: "/srv" }), {
  type: "local",
  command: ["node", "{env:X}/y", "${X}"],
  environment: { A: "pa$word", B: "{env:C}" },
  cwd: "/srv",
});
writes("a bearer token", http({ headers: { Authorization: "Bearer ${TOKEN}" } }), {
  type: "remote",
  url,
  headers: { Authorization: "Bearer {env:TOKEN}" },
});
writes("its own syntax as a literal", stdio({ args: ["{env:X}", "{file:x", "{other}"] }), {
  type: "local",
  command: ["node", `${ESCAPED_BRACE}env:X}`, `${ESCAPED_BRACE}file:x`, "{other}"],
});

Deno.test("OpenCode writes an SSE server as a remote one", () => {
  assertEquals(opencode.encode(sse(), { name: "docs", os: "linux" }), { entry: { type: "remote", url } });
});

refuses("a default", stdio({ args: ["${X:-y}"] }), "default");
refuses("the name of its nested shape", stdio(), "name", { name: "servers" });
refuses("a name that it would expand", stdio({ env: { "{env:X}": "y" } }), "name");
refuses("the character that stands for an escaped brace", stdio({ args: [ESCAPED_BRACE] }), "U+FDD0");

reads("the flat off switch", { ...local, enabled: false }, stdio(), { disabled: true });
reads("the nested off switch", { ...local, disabled: true }, stdio(), { disabled: true });
reads("past a key named env", { ...local, env: { A: "x" } }, stdio());

cannotRead("a value from a file", { ...local, environment: { A: "{file:~/token}" } }, "{file:");
cannotRead("an entry that only amends another layer", { enabled: false }, "type");

Deno.test("on Windows, OpenCode is given no variable that always holds backslashes", () => {
  const server = { transport: "stdio", command: ["node"], args: [[{ env: "UserProfile" }, "/notes"]], env: {} };
  const takes = (os) => "entry" in opencode.encode(server, { name: "notes", os });
  assertEquals([takes("windows"), takes("linux")], [false, true]);
});
