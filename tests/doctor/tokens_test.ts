import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { MANIFEST } from "../support/home.ts";
import { diagnose, homeWith, program } from "./support.ts";

const TOKEN = "c4nary7Qx2Lm9Zt4Vb8Kd1Rw";

function git(home, folder, ...args) {
  const { success } = new Deno.Command("git", { args, cwd: home.path(folder), clearEnv: true, env: home.childEnv() })
    .outputSync();
  assert(success, `git ${args.join(" ")}`);
}

async function tokensIn(home, ...args) {
  const { findings, out } = await diagnose(home, ...args);
  assert(!(out + (await home.agb("doctor", ...args)).text).includes("c4nary"), out);
  return findings.filter(({ code }) => code === "token-in-git");
}

Deno.test("a literal token matters only where git tracks the file, or would", async () => {
  using home = homeWith({ "p/.mcp.json": { mcpServers: { a: program({ env: { API_KEY: TOKEN } }) } } });
  const states = async () =>
    (await tokensIn(home, "--project", "p")).map(({ level, message }) => `${level} ${message.split(", and ")[1]}`);
  assertEquals(await states(), []);
  git(home, "p", "init");
  assertEquals(await states(), ["fail git does not ignore this file"]);
  home.write("p/.gitignore", ".mcp.json\n");
  assertEquals(await states(), []);
  git(home, "p", "add", "--force", ".mcp.json");
  assertEquals(await states(), ["fail git tracks this file"]);
  delete home.vars.PATH;
  assertEquals(await states(), ["warn this file is in a repository, which git gave no answer about"]);
});

Deno.test("credentials are told from references and ordinary values", async () => {
  const env = {
    fail: {
      secret: TOKEN,
      API_KEY: TOKEN,
      PLAIN: `ghp_${TOKEN}`,
      DATABASE: "postgres://me:c4nary@db/x",
      FALLBACK: `\${X:-${TOKEN}}`,
    },
    warn: { PASSWORD: "hunter2", BUILD: "0123456789abcdef0123456789abcdef" },
    fine: {
      TOKEN: "${TOKEN}",
      KEY_FILE: "~/.ssh/id",
      MAX_TOKENS: "4096",
      AUTH: "oauth",
      AUTH_URL: "https://example.com/a",
    },
  };
  const args = [
    "-y",
    "@scope/server@1.2.3",
    "sh -c 'echo hi'",
    "--token",
    "${T}",
    "--token",
    "c4nary+1",
    "--key=c4nary+2",
  ];
  const mcpServers = {
    a: program({ args, env: Object.assign({}, ...Object.values(env)) }),
    b: { type: "http", url: "https://example.com/?api_key=c4nary+3", headers: { Authorization: "Bearer ${T}" } },
  };
  using home = homeWith({ "p/.mcp.json": { mcpServers } });
  git(home, "p", "init");
  const found = (await tokensIn(home, "--project", "p")).map(({ level, message }) =>
    `${level} ${message.split(" ")[0]}`
  );
  const expected = ["fail", "warn"].flatMap((level) =>
    Object.keys(env[level]).map((name) => `${level} mcpServers.a.env.${name}`)
  );
  const elsewhere = ["a.args.6", "a.args.7", "b.url"].map((path) => `fail mcpServers.${path}`);
  assertEquals(found.sort(), [...expected, ...elsewhere].sort());
});

Deno.test("the manifest, and a config that links into a repository, are looked at too", async () => {
  using home = homeWith({
    "dotfiles/codex.toml": `[mcp_servers.a]\nurl = "https://example.com"\nbearer_token = "${TOKEN}"\n`,
  });
  home.link(".codex/config.toml", "../dotfiles/codex.toml");
  const env = { API_KEY: TOKEN, STORED: { secret: "my-token-1" } };
  home.profile({ targets: ["cx"], mcps: { off: { transport: "stdio", ...program({ env, enabled: false }) } } });
  for (const folder of ["dotfiles", ".config"]) git(home, folder, "init");
  const findings = await tokensIn(home);
  assertEquals(findings.flatMap(({ places }) => places), [home.path(MANIFEST), home.path("dotfiles/codex.toml")]);
  assertStringIncludes(findings[1].message, "mcp_servers.a.bearer_token");
});

Deno.test("asking git runs no program that the repository names", async () => {
  using home = homeWith({ "p/.mcp.json": { mcpServers: { a: program({ env: { API_KEY: TOKEN } }) } } });
  git(home, "p", "init");
  git(home, "p", "add", ".");
  git(home, "p", "config", "core.fsmonitor", `touch ${home.path("ran")}; false`);
  assertEquals((await tokensIn(home, "--project", "p")).length, 1);
  assert(!home.exists("ran"));
  git(home, "p", "ls-files", "--others", "--cached");
  assert(home.exists("ran"), "plain git does run it");
});
