import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { findCommand } from "../core/host/processes.ts";
import { Home, ROOT } from "./support/home.ts";

function withProfiles() {
  const home = new Home();
  home.profile({ targets: ["cc", "work"] }, { setup: { profiles: { "$(other)": { targets: ["pi"] } } } });
  return home;
}

Deno.test("commands, flags, profiles and targets are completed", async () => {
  using home = withProfiles();
  const expected = [
    ["sy", ["sync"]],
    ["--config x mcp pre", ["presets"]],
    ["sync --pr", ["--profile", "--project", "--prune"]],
    ["plan --profile ", ["main", "$(other)"]],
    ["sync --profile main --target ", ["cc", "work"]],
    ["resolve x --keep ", ["cc", "work", "pi", "library"]],
    ["run w", ["work"]],
    ["run cc -- ", []],
    ["trust ", []],
  ];
  for (const [line, words] of expected) {
    assertEquals(
      (await home.ok("completions", "bash", "--", ...line.split(" "))).out.split("\n").slice(0, -1),
      words,
      line,
    );
  }
  await home.writesNothing(2, "completions", "csh");
});

const DRIVERS = {
  bash: ["-c", 'eval "$(agb completions bash)"; COMP_WORDS=(agb run ""); COMP_CWORD=2; _agb; echo "${COMPREPLY[@]}"'],
  zsh: [
    "-fc",
    'compdef() { :; }; compadd() { print -- ${(P)2}; }; eval "$(agb completions zsh)"; words=(agb run ""); CURRENT=3; _agb',
  ],
  fish: ["-c", "agb completions fish | source; complete -C 'agb run '"],
  pwsh: [
    "-c",
    "agb completions pwsh | Out-String | iex; (TabExpansion2 'agb run ' 8).CompletionMatches.CompletionText",
  ],
};

for (const [shell, args] of Object.entries(DRIVERS)) {
  const path = Deno.build.os !== "windows" && findCommand({ vars: Deno.env.toObject(), os: "linux" }, shell);
  Deno.test(`the script completes in the real ${shell}`, { ignore: !path }, async () => {
    using home = withProfiles();
    home.write("bin/agb", `#!/bin/sh\nexec "${Deno.execPath()}" run -A "${join(ROOT, "main.ts")}" "$@"\n`);
    Deno.chmodSync(home.path("bin/agb"), 0o755);
    const env = { ...home.childEnv(), PATH: `${home.path("bin")}:/usr/bin:/bin` };
    const { stdout, success } = await new Deno.Command(path, { args, env, clearEnv: true, cwd: home.dir }).output();
    assert(success);
    assertEquals(new TextDecoder().decode(stdout).trim().split(/\s+/).sort(), ["cc", "pi", "work"]);
  });
}
