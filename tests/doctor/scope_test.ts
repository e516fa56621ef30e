import { assertEquals, assertStringIncludes } from "@std/assert";
import { diagnose, homeWith } from "./support.ts";

Deno.test("the doctor checks a profile and a project together, which a sync refuses", async () => {
  using home = homeWith({ "app/.mcp.json": { mcpServers: { theirs: { command: "no-such-program" } } } });
  home.profile({ targets: ["cc"], mcps: { mine: { transport: "stdio", command: "no-such-program" } } });
  const both = ["--profile", "main", "--project", "app"];
  const { profile, project, findings } = await diagnose(home, ...both);
  assertEquals([profile, project], ["main", home.path("app")]);
  assertEquals(findings.filter(({ code }) => code === "missing-command").map(({ name }) => name).sort(), [
    "mine",
    "theirs",
  ]);
  assertStringIncludes((await home.writesNothing(2, "sync", ...both)).err, "do not go together");
});
