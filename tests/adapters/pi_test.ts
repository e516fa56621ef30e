import { assertEquals } from "@std/assert";
import { pi } from "../../adapters/pi.ts";
import { usesPackage } from "../../adapters/pi_mcp_adapter.ts";
import { ADDRESS as url, casesFor, http, sse, stdio } from "./support.ts";

const command = "node";
const bearer = { Authorization: "Bearer ${TOKEN}" };

{
  const { writes, refuses, reads, cannotRead } = casesFor(pi);

  writes(
    "a stdio server",
    stdio({ args: ["pa$word", "!x"], env: { A: "pa$word", B: "!x!", C: "$${D}" }, cwd: "/srv" }),
    {
      command,
      args: ["pa$word", "!x"],
      env: { A: "pa$$word", B: "$!x!", C: "$$${D}" },
      cwd: "/srv",
    },
  );
  writes("a bearer token", http({ headers: bearer }), { url, headers: bearer });
  writes("a path in the home", stdio({ args: ["${HOME}/.x/y", "${HOME}"] }), { command, args: ["~/.x/y", "~"] });

  refuses("an SSE server", sse(), "SSE");
  refuses("a default", stdio({ env: { A: "${A:-x}" } }), "default");
  refuses("a variable in an argument", stdio({ args: ["${X}"] }), "args");
  refuses("a variable in the address", http({ url: "${X}" }), "url");
  refuses("a literal ~/", stdio({ args: ["~/x"] }), "~");
  refuses("a literal ~\\ on Windows", stdio({ args: ["~\\x"] }), "~", { os: "windows" });
  refuses("a path in the home that it would tidy", stdio({ args: ["${HOME}/a/../b"] }), "args");
  refuses("a name with a dot", stdio(), "names", { name: "a.b" });

  reads("a variable without braces", { command, env: { A: "$B/${ $C}$" } }, stdio({ env: { A: "${B}/${ $C}$" } }));
  reads("its off switch", { type: "http", url, enabled: false }, http(), { disabled: true });
  reads("past a switch that it ignores", { command, disabled: true }, stdio());

  cannotRead("a value that comes from a command", { command, env: { A: "!pass show a" } }, "command");
}

{
  const settings = { packages: ["npm:pi-mcp-adapter"] };
  const { writes, refuses, reads, cannotRead } = casesFor(pi, { label: "Pi with pi-mcp-adapter", settings });

  writes("a stdio server", stdio({ args: ["${X}", "~/x", "!x"], env: { A: "pa$word", B: "!x" } }), {
    command,
    args: ["${X}", "~/x", "!x"],
    env: { A: "pa$word", B: "!!x" },
  });
  writes("an SSE server", sse({ headers: bearer }), { url, headers: bearer, httpTransport: "sse" });

  refuses("a literal that it would expand", stdio({ args: ["{env:X}"] }), "literal");
  refuses("a variable in the command", stdio({ command: "${X}" }), "command");

  reads("every spelling of a variable", { command, args: ["{env:A}$env:B}${C}"] }, stdio({ args: ["${A}${B}}${C}"] }));
  reads("its own key for a token", { url, auth: "bearer", bearerTokenEnv: "TOKEN" }, http({ headers: bearer }));
  reads("its off switch", { command, disabled: true }, stdio(), { disabled: true });
  reads("past a switch that it ignores", { command, enabled: false }, stdio());

  cannotRead("a value that comes from a command", { url, headers: { A: "!pass show a" } }, "command");
  cannotRead("a literal bearer token", { url, auth: "bearer", bearerToken: "x" }, "bearerToken");
}

Deno.test("pi-mcp-adapter is recognised from any source, unless its extension is filtered out", () => {
  const loads = (item) => usesPackage({ packages: ["npm:other", item] });
  const source = "npm:pi-mcp-adapter@2.36.0";
  for (const item of [source, { source }, "git:example.com/a/pi-mcp-adapter.git"]) assertEquals(loads(item), true);
  for (const item of ["npm:pi-mcp-adapter-ui", { source, extensions: [] }, null]) assertEquals(loads(item), false);
});
