// Other programs that do the same job, each given the workload in its own format.

import { existsSync } from "@std/fs";
import { dirname, join } from "@std/path";
import { stringify as stringifyToml } from "smol-toml";
import { installNode, installTool, PLATFORM } from "../../tools.ts";
import { outputOf } from "../machine.ts";
import type { Contender } from "./contender.ts";
import { inFolder, type Workload } from "./workload.ts";

const RULESYNC_VERSION = "17.0.0";
const AGENTSYNC_VERSION = "1.45.0";

export async function rulesync({ servers, skillFiles, instructions }: Workload): Promise<Contender> {
  const { bin } = await installTool("rulesync", RULESYNC_VERSION);
  const settings = {
    targets: ["claudecode", "codexcli", "opencode"],
    features: ["rules", "mcp", "skills"],
    global: true,
  };
  return {
    name: `rulesync ${RULESYNC_VERSION}`,
    command: [join(await installNode(), "node"), join(bin, "rulesync"), "generate"],
    inputs: {
      "rulesync.jsonc": JSON.stringify(settings),
      ".rulesync/mcp.jsonc": JSON.stringify({ mcpServers: servers }, null, 2),
      ".rulesync/rules/overview.md": `---\nroot: true\n---\n${instructions}`,
      ...inFolder(".rulesync/skills", skillFiles),
    },
    outputs: {
      claude: ".claude.json",
      codex: ".codex/config.toml",
      opencode: ".config/opencode/opencode.jsonc",
      skills: [".claude/skills", ".agents/skills", ".config/opencode/skills"],
      instructions: [".claude/CLAUDE.md", ".codex/AGENTS.md", ".config/opencode/AGENTS.md"],
    },
  };
}

/** It knows only projects, so its home is one. Like agb, it is set to make a link for each skill in two folders. */
export async function agentsync({ servers, skillFiles, instructions }: Workload): Promise<Contender> {
  const targets = (file: string, folder: string): object => ({
    instructions: { source: "AGENTS.md", destination: file, type: "symlink" },
    skills: { source: "skills", destination: folder, type: "symlink-contents" },
  });
  const settings = {
    source_dir: ".",
    gitignore: { enabled: false },
    mcp: { enabled: true },
    mcp_servers: servers,
    agents: {
      claude: { enabled: true, targets: targets("CLAUDE.md", ".claude/skills") },
      codex: { enabled: true, targets: targets("AGENTS.md", ".codex/skills") },
      opencode: { enabled: true },
    },
  };
  return {
    name: `agentsync ${AGENTSYNC_VERSION}`,
    command: [...await installAgentsync(), "apply"],
    inputs: inFolder(".agents", {
      "agentsync.toml": stringifyToml(settings),
      "AGENTS.md": instructions,
      ...inFolder("skills", skillFiles),
    }),
    outputs: {
      claude: ".mcp.json",
      codex: ".codex/config.toml",
      opencode: "opencode.json",
      skills: [".claude/skills", ".codex/skills"],
      instructions: ["CLAUDE.md", "AGENTS.md"],
    },
  };
}

/** Its binary needs glibc 2.39. On an older system it starts through the loader of conda-forge's build. */
async function installAgentsync(): Promise<string[]> {
  const name = `@dallay/agentsync-${PLATFORM}`;
  const { modules } = await installTool(name, AGENTSYNC_VERSION);
  const binary = join(modules, name, "bin", "agentsync");
  if (Number(outputOf(["getconf", "GNU_LIBC_VERSION"]).split(".")[1]) >= 39) return [binary];
  if (PLATFORM !== "linux-x64") throw new Error("it needs glibc 2.39");

  const prefix = join(dirname(modules), "glibc");
  const libraries = join(prefix, "x86_64-conda-linux-gnu/sysroot/lib64");
  const loader = join(libraries, "ld-linux-x86-64.so.2");
  if (!existsSync(loader)) {
    outputOf(["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "sysroot_linux-64=2.39"]);
  }
  return [loader, "--library-path", libraries, binary];
}
