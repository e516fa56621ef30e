// Antigravity cannot be installed for tests, so these hold the adapter to its documented format.

import { antigravity } from "../../adapters/antigravity.ts";
import { ADDRESS as url, casesFor, http, sse, stdio } from "./support.ts";

const { writes, refuses, reads, cannotRead } = casesFor(antigravity);

writes("a stdio server", stdio({ args: ["pa$word", ["${X}"]], env: { A: "{env:X}" }, cwd: "/srv" }), {
  command: "node",
  args: ["pa$word", "${X}"],
  env: { A: "{env:X}" },
  cwd: "/srv",
});
writes("an HTTP server", http({ headers: { A: "x" } }), { serverUrl: url, headers: { A: "x" } });

refuses("an SSE server", sse(), "SSE");
refuses("a forwarded variable", stdio({ env: { A: "${A}" } }), "env");
refuses("a bearer token", http({ headers: { Authorization: "Bearer ${TOKEN}" } }), "headers");

reads("url as serverUrl", { url }, http());
reads("what `agy mcp add` writes", { command: "node", disabled: false }, stdio());
reads("its off switch", { serverUrl: url, disabled: true }, http(), { disabled: true });
reads("past a switch that it ignores", { command: "node", enabled: false }, stdio());

cannotRead("an entry with no command or address", { args: ["x"] }, "command");
