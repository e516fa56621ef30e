import { assertEquals } from "@std/assert";
import { SHARED } from "../support/home.ts";
import { entry, inClaude, sharingHome } from "../support/shared.ts";

const SOURCE = `${SHARED}/AGENTS.md`;

async function diffOf(home) {
  const { out } = await home.writesNothing(0, "plan", "--diff");
  return [...out.matchAll(/^ {6}([-+(].*)$/gm)].map(([, line]) => line);
}

Deno.test("a diff shows a repeated line that comes or goes, a move, and tabs", async () => {
  using home = await sharingHome({ targets: ["cc"] });
  const cases = [
    ["One\nTwo\n", "One\nTwo\nOne\n", ["+ One"]],
    ["One\nTwo\nOne\n", "One\nTwo\n", ["- One"]],
    ["One\nTwo\nThree\n", "Two\nThree\nOne\n", ["- One", "+ One"]],
    ["One\nTwo\nThree\n", "Uno\nTwo\n\tTres\n", ["- One", "+ Uno", "- Three", "+     Tres"]],
    ["token: one\n", "token: two\n", ["(the difference is in masked values or in form)"]],
  ];
  for (const [before, after, expected] of cases) {
    home.write(SOURCE, before);
    await home.sync();
    home.write(SOURCE, after);
    assertEquals(await diffOf(home), expected);
  }
});

Deno.test("a diff of an agent's edit starts from the library, and ignores the order of variables", async () => {
  using home = await sharingHome({ targets: ["cc"] });
  home.editJson(`${SHARED}/mcp.json`, ({ mcpServers }) => mcpServers.a.env = { A: "1", B: "2" });
  await home.sync();
  inClaude(home, (servers) => servers.a = { ...entry("new"), env: { B: "2", A: "1" } });
  assertEquals(await diffOf(home), ['- args: ["a"]', '+ args: ["new"]']);
});
