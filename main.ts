import { BUILT_IN } from "./adapters/mod.ts";
import { runCli } from "./core/cli/main.ts";
import { processTerminal } from "./core/cli/terminal.ts";

Deno.exit(
  await runCli(Deno.args, {
    vars: Deno.env.toObject(),
    cwd: Deno.cwd(),
    terminal: processTerminal(),
    adapters: BUILT_IN,
  }),
);
