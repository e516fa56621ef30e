import { assertEquals, assertMatch } from "@std/assert";
import { findCommand } from "../core/host/processes.ts";
import { HAS_MODES, Home } from "./support/home.ts";

Deno.test("on Windows a dot in a command's name is not taken for its ending", () => {
  using home = new Home({ "bin/python3.12.EXE": "", "bin/server.js": "" });
  const find = (command) => findCommand({ os: "windows", vars: { Path: home.path("bin") } }, command);
  const program = home.path("bin/python3.12.EXE");
  assertEquals(["python3.12", "python3.12.EXE", "server.js"].map(find), [program, program, undefined]);
});

Deno.test("an agent whose interpreter is missing is an ordinary error", { ignore: !HAS_MODES }, async () => {
  using home = new Home({ "bin/claude": "#!/no/such/shell\n" });
  Deno.chmodSync(home.path("bin/claude"), 0o755);
  home.vars.PATH = home.path("bin");
  const { code, stderr } = await home.command(["run", "cc"]).output();
  assertMatch(new TextDecoder().decode(stderr), /claude: cannot start it[^]*first line/);
  assertEquals(code, 2);
});

Deno.test("git is not given agb's own secrets", { ignore: !HAS_MODES }, async () => {
  using home = new Home({ "bin/git": '#!/bin/sh\necho "[$AGB_PASSPHRASE$AGB_BRIDGE_TOKEN]" >"$HOME/seen"; exit 1\n' });
  Deno.chmodSync(home.path("bin/git"), 0o755);
  home.profile({ targets: ["cc"], shared: "shared" });
  home.vars = { PATH: home.path("bin"), AGB_PASSPHRASE: "one", AGB_BRIDGE_TOKEN: "two" };
  await home.agb("skill", "add", "file:///nowhere");
  assertEquals(home.read("seen"), "[]\n");
});
