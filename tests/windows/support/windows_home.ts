// A throwaway Windows home, in which every command is a process that runs the bundle.

import { join } from "@std/path";
import { Home } from "../../support/home.ts";

export const ON_WINDOWS = { ignore: Deno.build.os !== "windows" };

/** AGB_BUNDLE names a ready one, since Wine has no network with which to get the bundler. */
async function findBundle() {
  const ready = Deno.env.get("AGB_BUNDLE");
  if (ready || ON_WINDOWS.ignore) return ready;
  const folder = Deno.makeTempDirSync({ prefix: "agb-bundle-" });
  addEventListener("unload", () => Deno.removeSync(folder, { recursive: true }));
  const script = new URL("../../../scripts/bundle.ts", import.meta.url);
  return await (await import(script.href)).bundle(join(folder, "agb.js"));
}

const BUNDLE = await findBundle();
const RUN = ["run", "-A", "--no-config", "--no-lock"];

export class WindowsHome extends Home {
  childEnv() {
    const { HOME: _, ...env } = super.childEnv();
    const Path = [this.path("bin"), join(env.SystemRoot, "System32")].join(";");
    return { USERPROFILE: this.dir, Path, DENO_DISABLE_NODE_SHIM: "1", AGB_DEBUG: "1", ...env };
  }

  async start(program, args) {
    const options = { args, cwd: this.dir, clearEnv: true, env: this.childEnv(), stdin: "null" };
    const { code, stdout, stderr } = await new Deno.Command(program, options).output();
    const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
    return { code, out, err, text: out + err };
  }

  agb(...args) {
    return this.start(Deno.execPath(), [...RUN, BUNDLE, ...args]);
  }

  /** Puts a stand-in for Claude on PATH as npm would, which prints how it was started and exits with 7. */
  installAgent() {
    this.write("bin/claude", "#!/bin/sh\n");
    this.write("bin/claude.cmd", `@"${Deno.execPath()}" ${RUN.join(" ")} "%~dp0agent.js" %*\r\n`);
    const report = 'JSON.stringify({ args: Deno.args, home: Deno.env.get("CLAUDE_CONFIG_DIR") })';
    this.write("bin/agent.js", `console.log(${report});\nDeno.exit(7);\n`);
  }
}

/** Claude's name for the project at a path. */
export const projectName = (path) => path.replace(/\W|_/g, "-");
