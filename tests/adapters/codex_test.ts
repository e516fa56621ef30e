import { codex } from "../../adapters/codex.ts";
import { ADDRESS as url, casesFor, http, sse, stdio } from "./support.ts";

const { writes, refuses, reads, cannotRead } = casesFor(codex);

writes("a stdio server", stdio({ args: ["~/x", ["${X}"]], env: { A: "pa$word", B: "${B}", C: "" }, cwd: "/srv" }), {
  command: "node",
  args: ["~/x", "${X}"],
  env: { A: "pa$word", C: "" },
  env_vars: ["B"],
  cwd: "/srv",
});
writes("each kind of header", http({ headers: { Authorization: "Bearer ${TOKEN}", A: "x", B: "${KEY}" } }), {
  url,
  bearer_token_env_var: "TOKEN",
  http_headers: { A: "x" },
  env_http_headers: { B: "KEY" },
});

refuses("an SSE server", sse(), "SSE");
refuses("a renamed variable", stdio({ env: { B: "${C}" } }), "cannot set B");
refuses("a variable inside a value", stdio({ env: { B: "x${B}" } }), "cannot set B");
refuses("a default", stdio({ env: { B: "${B:-x}" } }), "default");
refuses("a default for the bearer token", http({ headers: { Authorization: "Bearer ${T:-x}" } }), "default");
refuses("a variable in an argument", stdio({ args: ["${X}"] }), "args");
refuses("a variable in the command", stdio({ command: "${X}" }), "command");
refuses("a variable in the address", http({ url: "${X}" }), "url");
refuses("a scheme other than Bearer", http({ headers: { Authorization: "Basic ${T}" } }), "Authorization");
refuses("a name with a space", stdio(), "names", { name: "a b" });
refuses("a reserved name", stdio(), "name", { name: "codex_apps" });

reads("its off switch", { command: "node", enabled: false, startup_timeout_sec: 30 }, stdio(), { disabled: true });
reads("a forwarded variable as a table", { command: "node", env_vars: [{ name: "A" }] }, stdio({ env: { A: "${A}" } }));
reads(
  "a literal over a forwarded variable",
  { command: "node", env_vars: ["A"], env: { A: "x" } },
  stdio({ env: { A: "x" } }),
);

cannotRead("a literal bearer token", { url, bearer_token: "x" }, "bearer_token");
cannotRead("a command with an address", { url, command: "node" }, "does not start");
cannotRead(
  "a remote executor's variable",
  { command: "node", env_vars: [{ name: "A", source: "remote" }] },
  "env_vars",
);
