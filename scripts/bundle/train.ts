// Finds out which functions a sync calls, by running some in a throwaway home.

import { dirname, join } from "@std/path";

const SERVERS = {
  local: { command: "node", args: ["server.js"], env: { MODE: "a", TOKEN: "${TOKEN}" } },
  remote: { type: "http", url: "https://example.com/mcp" },
};
const SKILL = "---\nname: example\ndescription: Use it as an example.\n---\n";
const PROFILE = {
  targets: ["cc", "cx", "oc", "ag", "pi"],
  shared: "shared",
  mcps: { own: { transport: "stdio", ...SERVERS.local } },
  skills: { own: { path: "own" } },
};
const FILES = {
  "config.json": JSON.stringify({ setup: { version: 1, profiles: { example: PROFILE } } }),
  "own/SKILL.md": SKILL,
  "shared/AGENTS.md": "Be brief.\n",
  "shared/mcp.json": JSON.stringify({ mcpServers: SERVERS }),
  "shared/skills/example/SKILL.md": SKILL,
};

interface Coverage {
  url: string;
  functions: { ranges: { endOffset: number; count: number }[] }[];
}

/** Where each function of `code` ends that a first sync, or one with nothing to do, calls. */
export async function calledFunctions(code: string): Promise<Set<number>> {
  const folder = await Deno.makeTempDir({ prefix: "agb-train-" });
  try {
    for (const [path, text] of Object.entries({ ...FILES, "agb.js": code })) {
      await Deno.mkdir(dirname(join(folder, path)), { recursive: true });
      await Deno.writeTextFile(join(folder, path), text);
    }
    for (let run = 0; run < 2; run++) await syncWithCoverage(folder);
    const reports = [...Deno.readDirSync(join(folder, "coverage"))].filter(({ name }) => name.endsWith(".json"))
      .map(({ name }): Coverage => JSON.parse(Deno.readTextFileSync(join(folder, "coverage", name))));
    const functions = reports.filter(({ url }) => url.endsWith("/agb.js")).flatMap(({ functions }) => functions);
    return new Set(functions.flatMap(({ ranges: [{ endOffset, count }] }) => count > 0 ? endOffset : []));
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

async function syncWithCoverage(folder: string): Promise<void> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: [
      "run",
      "-A",
      "--no-config",
      "--coverage=coverage",
      "agb.js",
      "sync",
      "--config",
      "config.json",
      "--home",
      "home",
    ],
    cwd: folder,
    clearEnv: true,
    env: { DENO_DIR: join(folder, "cache"), DENO_NO_UPDATE_CHECK: "1", SystemRoot: Deno.env.get("SystemRoot") ?? "" },
  }).output();
  const said = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("");
  if (!success) throw new Error(`The bundle cannot sync:\n${said}`);
}
