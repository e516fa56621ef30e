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
// Leaving by itself, Deno would spend 2 ms on further events, and wait for an open read of standard input. But it
// stores its code cache only while it works on modules, so it is given an empty one first.
const emptyModule = "data:text/javascript,";
await import(emptyModule);
Deno.exit(code);
