// What the makers say of their agents, as agb's commands show it.

import { assertEquals, assertStringIncludes } from "@std/assert";
import { diagnose, homeWith, program } from "../doctor/support.ts";
import { Home, stdio } from "../support/home.ts";
import { ADDRESS } from "./support.ts";

Deno.test("Claude Desktop gets no server with a relative path, which could lead to the whole disk", async () => {
  using home = new Home();
  const mcps = { option: stdio("--root=../x"), full: stdio("/srv/./x", ".env", "...") };
  home.profile({ targets: ["claude-desktop"], shared: "shared", mcps });
  home.write(".config/agentbridge/shared/mcp.json", { mcpServers: {} });
  await home.ok("mcp", "add", "filesystem");
  assertEquals((await home.sync()).status, {
    "claude-desktop filesystem": "unsupported",
    "claude-desktop option": "unsupported",
    "claude-desktop full": "add",
  });
});

Deno.test("VS Code gets no server that sets PATH, since its own would come first", async () => {
  using home = new Home();
  const mcps = { set: { ...stdio(), env: { Path: "/opt/bin" } }, forwarded: { ...stdio(), envVars: ["PATH"] } };
  home.profile({ targets: ["vscode"], mcps });
  assertEquals((await home.sync()).status, { "vscode set": "unsupported", "vscode forwarded": "add" });
});

Deno.test("the plan says that Windsurf still finds a switched-off skill in ~/.agents/skills", async () => {
  using home = new Home();
  home.skill("skills/s");
  const overrides = { windsurf: { skills: { s: { enabled: false } } } };
  home.profile({ targets: ["cx", "windsurf"], skills: { s: { path: "~/skills/s" } }, overrides });
  assertStringIncludes((await home.run("plan")).warnings.join("\n"), 'windsurf: skill "s" is switched off, but');
});

Deno.test("the doctor does not fail a WebSocket server in Claude Code, or an extension's server in Zed", async () => {
  using home = homeWith({
    ".claude.json": { mcpServers: { socket: { type: "ws", url: "wss://example.com/mcp" } } },
    "zed/settings.json": { context_servers: { extension: { enabled: true, settings: {} } } },
  });
  home.profile({ targets: ["cc", "zed"] }, { accounts: { zed: { agent: "zed", home: "~/zed" } } });
  assertEquals((await diagnose(home)).brief, [
    "warn unchecked-server extension zed",
    "warn unchecked-server socket cc",
  ]);
});

Deno.test("Antigravity loads a skill without a name, but no server with two transports", async () => {
  using home = homeWith({
    ".gemini/config/skills/s/SKILL.md": "---\ndescription: About s.\n---\n",
    ".gemini/config/mcp_config.json": { mcpServers: { both: program({ serverUrl: ADDRESS }) } },
  });
  home.profile({ targets: ["ag"] });
  assertEquals((await diagnose(home)).brief, ["fail malformed-server both ag"]);
});

const PROJECT_SKILLS = { ag: ".agent", cursor: ".cursor", vscode: ".github", windsurf: ".devin" };

for (const [target, folder] of Object.entries(PROJECT_SKILLS)) {
  Deno.test(`the doctor looks for ${target}'s project skills in ${folder}/skills`, async () => {
    using home = new Home();
    home.link(`project/${folder}/skills/s`, "nowhere");
    home.profile({ targets: [target] });
    const { stdout } = await home.command(["doctor", "--json"], { cwd: home.path("project") }).output();
    const { findings } = JSON.parse(new TextDecoder().decode(stdout));
    assertEquals(findings.map(({ code, targets }) => [code, targets]), [["dangling-link", [target]]]);
  });
}
