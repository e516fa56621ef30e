// Each page's examples, in its order, in a home of their own. The commands run in a real shell.

import { assert, assertEquals } from "@std/assert";
import { copySync } from "@std/fs";
import { join } from "@std/path";
import { readUserJson } from "../../core/formats/read.ts";
import { redirect, skillHome, Upstream } from "../skills/support.ts";
import { ALL, MANIFEST, ROOT, SHARED } from "../support/home.ts";
import { PAGES } from "./pages.ts";

/** Their commands wait for a client or a browser, which tests/bridge and tests/web provide. */
const SERVING_PAGES = ["docs/bridge.md", "docs/page.md"];

/** What the manual takes for granted: agb, an agent, a second account, a skill and a project. */
function readersHome(page) {
  const home = skillHome({
    ".claude.json": { mcpServers: { own: { command: "own" } } },
    "project/.mcp.json": { mcpServers: { local: { command: "local" } } },
  });
  const accounts = { work: { agent: "claude", home: "~/.claude-work" } };
  home.skill("skills/review");
  const skills = page.text.includes('"hidden"') ? { review: { path: "~/skills/review" } } : {};
  home.profile({ targets: [...ALL, "work"], shared: "shared", skills }, { accounts });
  if (page.name === "README.md") home.remove(MANIFEST);
  copySync(join(ROOT, "examples"), home.path("project/examples"));

  const agb = `"${Deno.execPath()}" run -A --cached-only --config "${ROOT}deno.json" "${ROOT}main.ts" --yes "$@"`;
  for (const [name, script] of Object.entries({ agb: `exec ${agb}`, claude: "", npx: "" })) {
    home.write(`bin/${name}`, `#!/bin/sh\n${script}\n`);
    Deno.chmodSync(home.path("bin", name), 0o755);
  }
  Object.assign(home.vars, { PATH: `${home.path("bin")}:${home.vars.PATH}`, GITHUB_TOKEN: "dummy" });
  return home;
}

async function runCommands(home, code) {
  const lines = code.replace(/^npx -y deno\S* task agb/gm, "agb").split("\n");
  for (const line of lines.filter((line) => /(^|\| |^\/\S+\/)agb /.test(line))) {
    const args = ["-ec", line.replaceAll("/media/stick", home.path("stick"))];
    const options = { args, cwd: home.path("project"), clearEnv: true, env: home.childEnv(), stdin: "null" };
    const { code, stdout, stderr } = await new Deno.Command("sh", options).output();
    assertEquals(code, 0, `${line}\n${new TextDecoder().decode(stdout)}${new TextDecoder().decode(stderr)}`);
  }
}

/** An example is some keys of a profile, a command's output, a lockfile or a manifest. */
async function tryJson(home, code) {
  const isPart = code.startsWith('"');
  const value = readUserJson(isPart ? `{${code}}` : code, "the example");
  if (isPart) {
    home.editJson(MANIFEST, ({ setup }) => Object.assign(Object.values(setup.profiles)[0], value));
    await home.sync();
  } else if (value.changes) {
    const result = JSON.parse((await home.ok("sync", "--json")).out);
    assertEquals(Object.keys(result), Object.keys(value));
    assert(result.changes.some((row) => String(Object.keys(row)) === String(Object.keys(value.changes[0]))));
  } else if (code.includes('"hash"')) {
    home.write(`${SHARED}/skills.lock.json`, code);
    assertEquals((await home.run("skill", "list")).skills.map(({ name }) => name), Object.keys(value.skills));
  } else {
    home.write(MANIFEST, code);
    if (value.setup) assert((await home.sync()).changes.length > 0);
    assertEquals((await home.run("doctor")).errors, []);
  }
}

async function tryPlugin(home, code) {
  home.write(".config/agentbridge/plugins/example.js", code);
  await home.ok("plugin", "check", ".config/agentbridge/plugins/example.js");
}

const TRIALS = { sh: runCommands, json: tryJson, jsonc: tryJson, js: tryPlugin };

for (const page of PAGES) {
  const blocks = page.blocks.filter(({ language, code }) =>
    language === "sh" ? !SERVING_PAGES.includes(page.name) && /agb /.test(code) : language in TRIALS
  );
  if (blocks.length === 0) continue;
  Deno.test(`the examples in ${page.name} work`, { ignore: Deno.build.os === "windows" }, async () => {
    using home = readersHome(page);
    using upstream = new Upstream();
    redirect(home, upstream, "https://github.com/owner/repo.git");
    home.write(`${SHARED}/mcp.json`, { mcpServers: { docs: { type: "http", url: "https://docs.example.com/mcp" } } });
    for (const { language, code } of blocks) await TRIALS[language](home, code);
  });
}
