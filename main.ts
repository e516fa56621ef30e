import { BUILT_IN } from "./adapters/mod.ts";
import { runCli } from "./core/cli/main.ts";
import { processTerminal } from "./core/cli/terminal.ts";
import { SHIPPED } from "./plugins/mod.ts";

const code = await runCli(Deno.args, {
  vars: Deno.env.toObject(),
  cwd: Deno.cwd(),
  terminal: processTerminal(),
  adapters: BUILT_IN,
  shipped: SHIPPED,
  program: { executable: Deno.execPath(), script: Deno.build.standalone ? undefined : import.meta.filename },
});
// Exiting at once would lose Deno's code cache, and leaving by itself it would spend 2 ms on freeing memory.
Deno.exitCode = code;
addEventListener("unload", () => Deno.exit());
