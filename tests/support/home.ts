// A throwaway home, and the real command line running in it with a cleared environment.

import { assertEquals } from "@std/assert";
import { existsSync } from "@std/fs";
import { dirname, fromFileUrl, join, resolve } from "@std/path";
import { BUILT_IN } from "../../adapters/mod.ts";
import { runCli } from "../../core/cli/main.ts";
import { readConfig } from "../../core/formats/read.ts";
import { delay } from "../../core/host/timing.ts";
import { changedKeys } from "../../core/model/json.ts";
import { once } from "../../core/model/memo.ts";
import { SHIPPED } from "../../plugins/mod.ts";

export const ROOT = fromFileUrl(new URL("../..", import.meta.url));
export const MANIFEST = ".config/agentbridge/config.json";
export const SHARED = ".config/agentbridge/shared";
export const BACKUPS = ".config/agentbridge/sync-backups";
export const STATE = ".config/agentbridge/sync-state.json";
export const ALL = ["cc", "cx", "oc", "ag", "pi"];

/** Each default target's servers file, its format, and the key of its servers. */
export const CONFIGS = {
  cc: [".claude.json", "json", "mcpServers"],
  cx: [".codex/config.toml", "toml", "mcp_servers"],
  oc: [".config/opencode/opencode.json", "jsonc", "mcp"],
  ag: [".gemini/config/mcp_config.json", "jsonc", "mcpServers"],
  pi: [".pi/agent/mcp.json", "json", "mcpServers"],
};

/** Windows has no file modes. */
export const HAS_MODES = Deno.build.os !== "windows";

export const stdio = (...args) => ({ transport: "stdio", command: "node", args });
export const skillText = (name, body = "Do it.") => `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}\n`;

/** Set this to run the tests on another drive. Memory is the default, since every sync waits for the disk. */
const PARENT = Deno.env.get("AGB_TEST_DIR") ?? (Deno.build.os === "linux" ? "/dev/shm" : undefined);

/** The first child that builds the bundle or the page has to download esbuild. */
const DOWNLOAD_VARS = Object.fromEntries(
  Object.entries(Deno.env.toObject()).filter(([name]) =>
    /^(DENO_CERT|DENO_TLS_CA_STORE|NODE_EXTRA_CA_CERTS|NPM_CONFIG_REGISTRY|HTTPS_PROXY)$/i.test(name)
  ),
);

/** The Deno cache of this process, so that children with a cleared environment need no network. */
const denoDir = once(() => {
  const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
  return JSON.parse(new TextDecoder().decode(info.stdout)).denoDir;
});

export class Home {
  dir = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "agb-test-", dir: PARENT }));
  vars = {};
  /** Set it to answer questions, as on a terminal. */
  confirm;

  constructor(files = {}) {
    for (const [path, content] of Object.entries(files)) this.write(path, content);
  }

  path(...parts) {
    return join(this.dir, ...parts);
  }

  write(path, content) {
    Deno.mkdirSync(dirname(this.path(path)), { recursive: true });
    const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
    Deno.writeFileSync(this.path(path), content instanceof Uint8Array ? content : new TextEncoder().encode(text));
  }

  read(path) {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(this.path(path)));
  }

  json(path) {
    return readConfig(this.read(path), "jsonc", path);
  }

  edit(path, change) {
    this.write(path, change(this.read(path)));
  }

  editJson(path, change) {
    const value = this.json(path);
    change(value);
    this.write(path, value);
  }

  lstat(path) {
    try {
      return Deno.lstatSync(this.path(path));
    } catch {
      return undefined;
    }
  }

  exists(path) {
    return this.lstat(path) !== undefined;
  }

  link(path, target) {
    Deno.mkdirSync(dirname(this.path(path)), { recursive: true });
    const isFolder = existsSync(resolve(dirname(this.path(path)), target), { isDirectory: true });
    Deno.symlinkSync(join(target), this.path(path), { type: isFolder ? "dir" : "file" });
  }

  remove(path) {
    Deno.removeSync(this.path(path), { recursive: true });
  }

  skill(folder, body) {
    this.write(`${folder}/SKILL.md`, skillText(folder.split("/").at(-1), body));
  }

  /** Writes a manifest whose one profile is `profile`. */
  profile(profile, rest = {}) {
    const setup = {
      version: 1,
      ...rest.setup,
      profiles: { main: { targets: ALL, ...profile }, ...rest.setup?.profiles },
    };
    this.write(MANIFEST, { ...rest, setup });
  }

  servers(target) {
    const [path, format, key] = CONFIGS[target];
    return this.exists(path) ? JSON.parse(JSON.stringify(readConfig(this.read(path), format, path)[key] ?? {})) : {};
  }

  /** Every file, link and folder with its content and mode; `stamps` adds what shows that it was rewritten. */
  snapshot({ skip = /^$/, stamps = false } = {}) {
    const found = {};
    const visit = (folder) => {
      for (const { name } of Deno.readDirSync(this.path(folder))) {
        const path = folder ? `${folder}/${name}` : name;
        if (skip.test(path)) continue;
        const info = this.lstat(path);
        const content = info.isSymlink
          ? `-> ${Deno.readLinkSync(this.path(path))}`
          : info.isFile
          ? this.read(path)
          : "/";
        found[path] = [content, info.mode, ...stamps ? [info.ino, info.mtime.getTime()] : []];
        if (info.isDirectory) visit(path);
      }
    };
    visit("");
    return found;
  }

  /** The snapshot without agb's own folder. */
  agentFiles() {
    return this.snapshot({ skip: /^\.config\/agentbridge/ });
  }

  /** Runs the command line in this process. */
  async agb(...args) {
    let [out, err] = ["", ""];
    const terminal = { out: (text) => out += `${text}\n`, err: (text) => err += `${text}\n`, confirm: this.confirm };
    const code = await runCli(args, {
      vars: { HOME: this.dir, AGB_DEBUG: "1", ...this.vars },
      cwd: this.dir,
      terminal,
      adapters: BUILT_IN,
      shipped: SHIPPED,
      program: { executable: Deno.execPath(), script: join(ROOT, "main.ts") },
    });
    return { code, out, err, text: out + err };
  }

  /** Runs a command that must succeed. */
  async ok(...args) {
    const result = await this.agb(...args);
    assertEquals(result.code, 0, `agb ${args.join(" ")}\n${result.text}`);
    return result;
  }

  /** Runs a command with `--json`. `status` maps "TARGET NAME" to that row's status. */
  async run(...args) {
    const { code, out } = await this.agb("--json", ...args);
    const result = JSON.parse(out);
    const rows = result.changes ?? result.items ?? [];
    return {
      ...result,
      code,
      out,
      status: Object.fromEntries(rows.map((row) => [`${row.target} ${row.name}`, row.status])),
    };
  }

  /** Syncs, and checks that a second sync then writes nothing. */
  async sync(...args) {
    const result = await this.run("sync", ...args);
    assertEquals(result.code, 0, result.out);
    await this.writesNothing(0, "sync", ...args);
    return result;
  }

  async writesNothing(code, ...args) {
    const before = this.snapshot({ stamps: true });
    const result = await this.agb(...args);
    assertEquals(result.code, code, `agb ${args.join(" ")}\n${result.text}`);
    assertEquals(
      changedKeys(before, this.snapshot({ stamps: true })),
      [],
      `agb ${args.join(" ")} wrote\n${result.text}`,
    );
    return result;
  }

  /** The environment for a child process. */
  childEnv() {
    const system = Deno.build.os === "windows" ? { SystemRoot: Deno.env.get("SystemRoot") } : {};
    return {
      HOME: this.dir,
      DENO_DIR: denoDir(),
      DENO_NO_UPDATE_CHECK: "1",
      ...DOWNLOAD_VARS,
      ...system,
      ...this.vars,
    };
  }

  /** agb as a process of its own. */
  command(args, options = {}) {
    return new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "--cached-only", "--config", join(ROOT, "deno.json"), join(ROOT, "main.ts"), ...args],
      cwd: this.dir,
      clearEnv: true,
      env: this.childEnv(),
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
      ...options,
    });
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.dir, { recursive: true });
  }
}

/** Waits for something that another process or a watcher does. */
export async function until(condition, what, patience = 15_000) {
  const deadline = Date.now() + patience;
  while (!await condition()) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await delay(20);
  }
}
