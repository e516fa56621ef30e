// Node and uv in agb's own folder, for servers that start with `npx` or `uvx` on a machine that lacks them.

import { DELIMITER, dirname, join } from "@std/path";
import { Failure, messageOf } from "../../model/problem.ts";
import { statOf } from "../files.ts";
import { createLink, NoLinks, remove } from "../write.ts";
import { platformName, type Release, releaseOf, type RuntimeCommand, UV_FOLDERS } from "./releases.ts";

export interface RuntimeOptions {
  /** The commands that are missing from PATH. */
  needed: RuntimeCommand[];
  /** agb's folder for runtimes, which several systems may share. */
  dir: string;
  vars: Readonly<Record<string, string>>;
  mayInstall(what: string): boolean;
  /** Counts bytes. Once a download is complete, `done` equals `total`. */
  onProgress(what: string, done: number, total: number | undefined): void;
}

export interface Runtimes {
  /** To be laid over the agent's environment. */
  vars: Record<string, string>;
  warnings: string[];
}

/** Finds or installs each needed runtime. It never throws: the agent is worth starting without its servers. */
export async function provideRuntimes(options: RuntimeOptions): Promise<Runtimes> {
  const base = join(options.dir, platformName(Deno.build));
  const pathName = pathVariable(options.vars);
  const vars: Record<string, string> = {};
  const warnings: string[] = [];
  for (const command of new Set(options.needed)) {
    const release = releaseOf(command, Deno.build);
    const what = `${release.name} ${release.version}`;
    const folder = join(base, `${release.name.toLowerCase()}-${release.version}`);
    const executable = join(folder, release.executable);
    try {
      if (!statOf(executable)) {
        if (!options.mayInstall(what)) {
          warnings.push(declined(release));
          continue;
        }
        const { install } = await import("./install.ts");
        const source = options.vars[release.mirrorVariable] || release.origin;
        await install(release, source, folder, (done, total) => options.onProgress(what, done, total));
      }
      const path = vars[pathName] ?? options.vars[pathName];
      vars[pathName] = dirname(executable) + (path ? DELIMITER + path : "");
      if (command === "npx") vars.npm_config_cache = join(base, "npm-cache");
      else if (uvCanUse(base)) Object.assign(vars, uvFolders(base));
      else warnings.push(`uv needs links, which ${options.dir} cannot hold, so it keeps its packages in your home.`);
    } catch (error) {
      warnings.push(failed(release, error));
    }
  }
  return { vars, warnings };
}

/** Windows ignores case in names, so a second spelling would leave it to chance which one a child gets. */
function pathVariable(vars: Readonly<Record<string, string>>): string {
  return Deno.build.os === "windows" ? Object.keys(vars).find((name) => /^path$/i.test(name)) ?? "Path" : "PATH";
}

function uvFolders(base: string): Record<string, string> {
  return Object.fromEntries(Object.entries(UV_FOLDERS).map(([name, folder]) => [name, join(base, folder)]));
}

/** Outside Windows, every environment that uv makes links to its Python. No setting changes that. */
function uvCanUse(base: string): boolean {
  if (Deno.build.os === "windows") return true;
  const probe = join(base, `.link-${crypto.randomUUID()}`);
  try {
    createLink(probe, ".");
  } catch (error) {
    if (error instanceof NoLinks) return false;
    throw error;
  }
  remove(probe);
  return true;
}

function declined({ command, name, homepage }: Release): string {
  return `${command} is missing, so servers that need it will not start. ` +
    `Run again with --yes to let agb download ${name}, or install it from ${homepage}.`;
}

function failed({ command, name, homepage, mirrorVariable }: Release, error: unknown): string {
  const cause = error instanceof Failure
    ? `${error.problems[0].where}: ${error.problems[0].message}`
    : messageOf(error);
  return `Cannot set up ${name}, so servers that need ${command} will not start: ${cause}. ` +
    `Try again, name a mirror in ${mirrorVariable}, or install it from ${homepage}.`;
}
