import { EXIT, type Invocation, usageError } from "../command.ts";

const EXAMPLE = `{
  "setup": {
    "version": 1,
    "profiles": {
      "development": {
        "targets": ["oc", "cc", "cx"],
        "mcps": {
          "cloudflare-docs": { "transport": "http", "url": "https://docs.mcp.cloudflare.com/mcp" }
        }
      }
    }
  }
}`;

export function run({ command, flags, terminal }: Invocation): number {
  if (!flags.example) throw usageError(command, '"agb setup" needs --example. To start from what you have: agb init');
  terminal.out(EXAMPLE);
  return EXIT.ok;
}
