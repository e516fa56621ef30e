import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { MANIFEST, SHARED } from "../support/home.ts";
import { diagnose, homeWith, program } from "./support.ts";

const declared = (fields) => ({ transport: "stdio", ...program(fields) });

Deno.test("a synced profile has nothing wrong, and an unsynced one says so", async () => {
  using home = homeWith();
  home.skill("s");
  home.profile({ mcps: { a: declared() }, skills: { s: { path: "~/s" } } });
  assertEquals((await diagnose(home)).brief, ["warn pending cc cx oc ag pi"]);
  await home.sync();
  assertStringIncludes((await home.writesNothing(0, "doctor")).out, "Nothing is wrong.");
});

Deno.test("an unset variable and a missing command are each one finding, at the declaration", async () => {
  using home = homeWith();
  const mcps = {
    a: declared({ envVars: ["NEEDED"] }),
    b: declared({ command: "no-such-program" }),
    off: declared({ command: "no-such-program", enabled: false }),
  };
  home.profile({ targets: ["cc", "cx"], mcps }, { mcpServers: { own: program({ cwd: "gone" }) } });
  await home.sync();
  const { brief, findings } = await diagnose(home);
  assertEquals(brief, ["fail missing-command b cc cx", "fail missing-folder own", "fail unset-variable a cc cx"]);
  assertEquals(new Set(findings.flatMap(({ places }) => places)), new Set([home.path(MANIFEST)]));
  home.vars.NEEDED = "1";
  assertEquals((await diagnose(home, "--target", "cx")).brief, ["fail missing-command b cx"]);
});

Deno.test("without a manifest it looks at the installed agents, plugins included", async () => {
  const mcpServers = { lost: { command: "no-such-program" }, fine: program({ env: { A: "${UNSET:-x}" } }) };
  using home = homeWith({ ".claude.json": { mcpServers }, ".gemini/settings.json": { mcpServers } });
  const { brief, findings, profile } = await diagnose(home);
  assertEquals([profile, brief], [null, ["fail missing-command lost cc gemini"]]);
  assertEquals(findings[0].places, [home.path(".claude.json"), home.path(".gemini/settings.json")]);
});

Deno.test("it finds entries, keys and places that an agent ignores", async () => {
  using home = homeWith({
    ".claude.json": {
      mcpServers: {
        untyped: { url: "https://example.com" },
        on: program({ enabled: true }),
        off: program({ disabled: true }),
        helped: { type: "http", url: "https://example.com", headersHelper: "x" },
      },
    },
    ".claude/settings.json": { mcpServers: { a: program() } },
    ".config/opencode/opencode.json": { mcp: { merged: { type: "local", command: ["no-such-program"] } } },
    ".opencode/opencode.json": { mcp: { merged: { enabled: false } } },
    ".pi/agent/mcp.json": { mcpServers: { off: { command: "no-such-program", enabled: false } } },
  });
  assertEquals((await diagnose(home)).brief, [
    "fail ignored-servers cc",
    "fail malformed-server untyped cc",
    "warn ignored-key off cc",
    "warn unchecked-server helped cc",
  ]);
});

Deno.test("a config that cannot be read is one finding, and the other targets are still checked", async () => {
  using home = homeWith({ ".codex/config.toml": "[mcp_servers\n", ".claude.json": { mcpServers: { a: program() } } });
  Deno.utimeSync(home.path(".codex/config.toml"), 0, 0);
  const old = { transport: "sse", url: "https://example.com/sse" };
  home.profile({ targets: ["cc", "cx", "pi"], mcps: { a: declared({ args: ["x"] }), b: declared(), old } });
  const { findings } = await diagnose(home);
  const about = (target) => findings.filter(({ targets, code }) => targets.includes(target) && code !== "pending");
  assertEquals(about("cx").map(({ level, places }) => [level, places[0].split(":")[0]]), [[
    "fail",
    home.path(".codex/config.toml"),
  ]]);
  assertEquals(about("pi").map(({ level, code }) => [level, code]), [["warn", "unsupported"]]);
  assertStringIncludes(about("cc")[0].remedy, "agb resolve a --keep cc");
});

Deno.test("a shared list that cannot be read fails", async () => {
  using home = homeWith({ [`${SHARED}/mcp.json`]: "{ oops" });
  home.profile({ targets: ["cc"], shared: "shared" });
  const { code, findings } = await diagnose(home);
  assertEquals([code, findings.length], [1, 1]);
  assertStringIncludes(findings[0].places[0], "mcp.json");
});

Deno.test("a routed server is judged by its declaration and its stored credentials", async () => {
  using home = homeWith();
  const mcps = {
    keyed: declared({ env: { KEY: { secret: "key" }, MODE: "${MODE:-fast}" } }),
    login: { transport: "http", url: "https://example.com/mcp", auth: { mode: "oauth" } },
  };
  home.profile({ targets: ["cx"], mcps });
  await home.sync();
  const { brief, out } = await diagnose(home);
  assertEquals(brief, ["fail no-login login cx", "fail no-secret keyed cx"]);
  assertStringIncludes(out, "agb mcp auth login --profile main");
});

Deno.test("a project's servers are checked, with those that Claude keeps for it", async () => {
  using home = homeWith({ "p/.mcp.json": { mcpServers: { a: program({ args: ["${UNSET}"] }) } } });
  const local = { [home.path("p")]: { mcpServers: { mine: { command: "./gone" } } } };
  home.write(".claude.json", { mcpServers: { elsewhere: { command: "no-such-program" } }, projects: local });
  assertEquals((await diagnose(home, "--project", "p")).brief, [
    "fail missing-command mine cc",
    "fail unset-variable a cc",
  ]);
});

Deno.test("a command that may hold a credential is not quoted, nor are control characters passed on", async () => {
  using home = homeWith({ ".claude.json": { mcpServers: { "a\x1b[2J": { command: "TOKEN=c4nary node" } } } });
  const { text } = await home.writesNothing(1, "doctor");
  assert(text.includes("runs a command") && !text.includes("c4nary") && !text.includes("\x1b"), text);
});

Deno.test("invalid input exits with 2", async () => {
  using home = homeWith();
  assertEquals((await home.ok("doctor")).out, "No agent was found.\n");
  const mistakes = [["--profile", "x"], ["--target", "x"], ["--project", "x"], ["--timeout", "1"], [
    "--live",
    "--timeout",
    "soon",
  ]];
  for (const flags of mistakes) await home.writesNothing(2, "doctor", ...flags);
  home.write(MANIFEST, { setpu: {} });
  assertEquals((await home.run("doctor")).code, 2);
});

Deno.test("what the profile declares and the agent never gets is reported", async () => {
  using home = homeWith({ ".claude.json": "\uFEFF{}" });
  home.profile({ targets: ["cc", "pi"], shared: "shared", mcps: { a: declared() } });
  await home.sync();
  home.editJson(".pi/agent/mcp.json", ({ mcpServers }) => mcpServers.a.enabled = false);
  assertEquals((await diagnose(home)).brief, ["fail no-shared-folder", "warn bom cc", "warn switched-off a pi"]);
  home.write(`${SHARED}/skills/s/README.md`, "Not a skill.");
  assert((await diagnose(home)).brief.includes("warn not-a-skill s"));
});

Deno.test("an entry that stops Codex fails, and one that is only beyond agb warns", async () => {
  const entries = {
    mixed: 'url = "https://example.com"\nenv = {}',
    literal: 'url = "https://example.com"\nbearer_token = "x"',
    stale: 'command = "sh"\noauth_resource = "x"',
    remote: 'command = "sh"\nenv_vars = [{ name = "A", source = "remote" }]',
  };
  const text = Object.entries(entries).map(([name, body]) => `[mcp_servers.${name}]\n${body}\n`).join("");
  using home = homeWith({ ".codex/config.toml": text, ".cursor/mcp.json": { mcpServers: { typed: { command: 7 } } } });
  assertEquals((await diagnose(home)).brief, [
    "fail malformed-server literal cx",
    "fail malformed-server mixed cx",
    "fail malformed-server stale cx",
    "fail malformed-server typed cursor",
    "warn unchecked-server remote cx",
  ]);
});

Deno.test("a variable's value that an agent would alter fails there, and is not shown", async () => {
  using home = homeWith();
  const mcps = { a: declared({ envVars: ["KEY"] }), b: declared({ args: ["${KEY}"] }) };
  home.profile({ targets: ["cc", "oc", "gemini"], mcps });
  await home.sync();
  const cases = {
    "c4nary$1": [],
    "c4nary$word": ["fail altered-variable a gemini"],
    "C:\\c4nary": ["fail altered-variable a oc", "fail altered-variable b oc"],
  };
  for (const [value, expected] of Object.entries(cases)) {
    home.vars.KEY = value;
    const { brief, out } = await diagnose(home);
    assertEquals([brief, out.includes("c4nary")], [expected, false]);
  }
});

Deno.test("it knows what Pi, the editors and Windsurf leave out", async () => {
  using home = homeWith({
    ".pi/agent/mcp.json": { mcpServers: { old: { type: "sse", url: "https://example.com/sse" } } },
    ".cursor/mcp.json": { mcpServers: { filed: program({ envFile: ".env" }) } },
    ".codeium/windsurf/memories/global_rules.md": "x".repeat(6001),
    "code/mcp.json": { servers: { port: program({ env: { PORT: 80 } }), filed: program({ envFile: ".env" }) } },
    ".agents/skills/bare/SKILL.md": "No front matter.",
  });
  const accounts = { code: { agent: "vscode", home: "~/code" } };
  home.profile({ targets: ["pi", "cursor", "windsurf", "code", "zed"] }, { accounts });
  assertEquals((await diagnose(home)).brief, [
    "fail malformed-server old pi",
    "fail no-front-matter bare pi zed",
    "warn instructions-cut windsurf",
    "warn unchecked-server filed cursor code",
    "warn unchecked-server port code",
  ]);
});

Deno.test("a profile without targets is not taken for a machine without agents", async () => {
  using home = homeWith({ ".claude.json": {} });
  home.profile({ targets: [], shared: "shared" });
  assertStringIncludes((await home.ok("mcp", "add", "context7")).out, "No agent had to change.");
  assertStringIncludes((await home.ok("doctor")).out, 'Profile "main" lists no targets.');
});

Deno.test("the stand-in that Deno adds for a missing node does not count as node", async () => {
  using home = homeWith({ ".claude.json": { mcpServers: { a: { command: "node" } } }, "bin/other": "" });
  home.vars.PATH = home.path("bin");
  const { findings } = JSON.parse(new TextDecoder().decode((await home.command(["doctor", "--json"]).output()).stdout));
  assertEquals(findings.map(({ code }) => code), ["missing-command"]);
});
