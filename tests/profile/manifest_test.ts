import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { COMMANDS } from "../../core/cli/commands.ts";
import { parseCommandLine } from "../../core/cli/parse.ts";
import { schemaText } from "../../scripts/schema.ts";
import { Home, MANIFEST, ROOT, stdio } from "../support/home.ts";

Deno.test("the starter manifest is valid as it stands, however it is saved", async () => {
  using home = new Home();
  const { out } = await home.ok("setup", "--example");
  home.write(MANIFEST, out);
  const clean = await home.run("plan");
  assertEquals(Object.values(clean.status), ["add", "add", "add"]);
  const messy = `\uFEFF// mine\n${out.replace('"cx"]', '"CX",]').replace('"http"', '"HTTP"')}`.replaceAll("\n", "\r\n");
  home.write(MANIFEST, messy);
  assertEquals(await home.run("plan"), clean);
});

Deno.test("the example in the repository syncs into a demo home", async () => {
  using home = new Home();
  home.write("examples/config.json", Deno.readTextFileSync(join(ROOT, "examples/config.json")));
  home.link("examples/skills", join(ROOT, "examples/skills"));
  const { code, stdout } = await home.command(["sync", "--config", "examples/config.json", "--home", "demo"]).output();
  assertEquals(code, 0);
  assertMatch(new TextDecoder().decode(stdout), /^cc\n {2}\+ add +mcp +cloudflare-docs +~.\.claude\.json\n/);
  assert(home.exists("demo/.claude-work/skills/code-review/SKILL.md"));
});

Deno.test("a mistake in the manifest names its place, its cause and a next step, and changes nothing", async () => {
  const mistakes = [
    [
      { mcps: { a: { ...stdio(), arg: [] } } },
      /config\.json:\d+:\d+: setup\.profiles\.main\.mcps\.a\.arg .*nearest is "args"/,
    ],
    [{ mcps: { a: { command: "x" } } }, /a\.transport is missing/],
    [{ mcps: { a: { transport: "stdio" } } }, /a\.command is missing/],
    [{ mcps: { a: { ...stdio(), url: "https://x" } } }, /url does not go with transport "stdio"/],
    [{ mcps: { a: { ...stdio(), env: { K: ["canary"] } } } }, /env\.K must be a string/],
    [{ mcps: { a: { transport: "http", url: "canary" } } }, /must start with http/],
    [{ mcps: { a: { transport: "http", url: "https://x", bearerTokenEnv: "sk-canary" } } }, /name of a variable/],
    [{ mcps: { a: { transport: "http", url: "https://x", headers: { A: "canary\r\nB: 1" } } } }, /line break/],
    [{ mcps: [stdio()] }, /mcps must be an object/],
    [{ targets: ["cc", "claude"] }, /targets\[1\] names "claude".*\n.*cc, cx, oc, ag, pi/],
    [{ skills: { s: { path: "~/none" } } }, /~.none, which does not exist/],
    [{ skills: { s: { path: "~/lower" } } }, /"skill\.md" where agents need the spelling SKILL\.md/],
    [{ skills: { "../s": { path: "~/lower" } } }, /must be a folder name/],
    [{ overrides: { cx: { mcps: { typo: { enabled: false } } } } }, /typo is not in the profile/],
    [{ memory: { share: ["cc", "cx"] } }, /no memory folders/],
  ];
  for (const [profile, expected] of mistakes) {
    using home = new Home({ "lower/skill.md": "x" });
    home.profile(profile);
    const { err } = await home.writesNothing(2, "sync");
    assertMatch(err, expected);
    assert(!err.includes("canary"));
    const { code, errors, applied } = await home.run("sync");
    assertEquals([code, errors.length, applied], [2, 1, false]);
  }
});

Deno.test("input past a limit is refused, naming the limit", async () => {
  using home = new Home();
  home.profile({ mcps: Object.fromEntries(Array.from({ length: 10_001 }, (_, index) => [`s${index}`, 0])) });
  assertStringIncludes((await home.agb("sync")).err, "limit is 10,000");
  home.write(MANIFEST, `{"a":${"[".repeat(100_000)}`);
  assertStringIncludes((await home.agb("sync")).err, "200");
  Deno.truncateSync(home.path(MANIFEST), 257 * 2 ** 20);
  assertStringIncludes((await home.agb("sync")).err, "256 MB");
});

Deno.test("the manifest is found by --config, AGB_CONFIG and XDG_CONFIG_HOME, in that order", async () => {
  using home = new Home();
  for (const [name, path] of [["flag", "a.json"], ["variable", "b.json"], ["xdg", "x/agentbridge/config.json"]]) {
    home.write(path, { setup: { profiles: { [name]: { targets: [] } } } });
  }
  assertStringIncludes((await home.writesNothing(2, "sync")).err, "agb init");
  home.vars.XDG_CONFIG_HOME = home.path("x");
  assertEquals((await home.run("plan")).profile, "xdg");
  home.vars.AGB_CONFIG = "b.json";
  assertEquals((await home.run("plan")).profile, "variable");
  assertEquals((await home.run("plan", "--config", "a.json")).profile, "flag");
});

Deno.test("a wrong command, flag or target is an error that offers the right one", async () => {
  using home = new Home();
  home.profile({ targets: ["cc"] });
  const wrong = [
    [["snyc"], "agb sync"],
    [["mcp", "ad"], "agb mcp add"],
    [["sync", "--dryrun"], "--dry-run"],
    [["plan", "--check"], "no flag --check"],
    [["sync", "--profile"], "needs a value"],
    [["sync", "extra"], "takes no arguments"],
    [["sync", "--target", "cx"], "Its targets: cc"],
    [["resolve"], "needs NAME"],
  ];
  for (const [args, offer] of wrong) assertStringIncludes((await home.writesNothing(2, ...args)).err, offer);
});

Deno.test("every command has help, with an example that parses as that command", async () => {
  using home = new Home();
  assertMatch((await home.ok("--version")).out, /^agb \d+\.\d+\.\d+\n$/);
  const overview = (await home.ok("--help")).out;
  for (const command of COMMANDS) {
    assertStringIncludes(overview, command.example);
    assertStringIncludes((await home.ok(...command.name.split(" "), "--help")).out, command.example);
    const words = command.example.slice(command.example.indexOf("agb ")).split(/ [>|<] /)[0].split(" ").slice(1);
    assertEquals(parseCommandLine(words).command, command);
  }
});

Deno.test("setup.schema.json is what `deno task schema` writes", () => {
  assertEquals(JSON.parse(Deno.readTextFileSync(join(ROOT, "setup.schema.json"))), JSON.parse(schemaText()));
});
