import { assertEquals } from "@std/assert";
import { join } from "@std/path";
import { installTool } from "../../scripts/tools.ts";
import { Home, ROOT } from "../support/home.ts";
import { runOffline } from "./client_offline.ts";

const PACKAGE = "@modelcontextprotocol/server-everything";
const server = join((await installTool(PACKAGE, "2026.8.31")).modules, PACKAGE, "dist/index.js");

for (const transport of ["stdio", "http", "sse"]) {
  Deno.test(`the reference server works over ${transport}, through the gateway and the proxy, for both eras`, async () => {
    using home = new Home();
    const deno = [Deno.execPath(), "run", "-A", "--config", join(ROOT, "deno.json")];
    const script = join(ROOT, "tests/conformance/everything_run.ts");
    const { code, text } = await runOffline(home, [...deno, script, server, transport]);
    assertEquals(code, 0, text);
  });
}
