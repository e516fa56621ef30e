import { assertEquals } from "@std/assert";
import { join } from "@std/path";
import { bundle } from "../../scripts/bundle.ts";
import { installTool } from "../../scripts/tools.ts";
import { Home, ROOT } from "../support/home.ts";
import { runOffline } from "./client_offline.ts";

Deno.test("eight bridges that call as a token of oidc-provider expires all succeed, with one refresh", async () => {
  using home = new Home();
  const { modules } = await installTool("oidc-provider", "9.16.1");
  const run = [Deno.execPath(), "run", "-A", "--cached-only", "--config", join(ROOT, "deno.json")];
  const scenario = join(ROOT, "tests/conformance/client_expiry.ts");
  const { code, text } = await runOffline(home, [...run, scenario, await bundle(home.path("agb.js")), modules]);
  assertEquals(code, 0, text);
});
