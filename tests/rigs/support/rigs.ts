// The fault rigs, which need root. AGB_RIGS_DIR names the folder that holds `inject`, `withfs` and `fatvm`.

import { assert } from "@std/assert";
import { join } from "@std/path";
import { Home } from "../../support/home.ts";

export function required(variable, what) {
  const value = Deno.env.get(variable);
  assert(value, `Set ${variable} to ${what}.`);
  return value;
}

export function rig(name) {
  assert(Deno.uid() === 0, "The rigs need root.");
  return join(required("AGB_RIGS_DIR", "the folder that holds inject, withfs and fatvm"), name);
}

export async function run([program, ...args], options = {}) {
  const { code, stdout, stderr } = await new Deno.Command(program, { args, stdin: "null", ...options }).output();
  return { code, text: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr) };
}

export async function mustRun(command, options) {
  const { code, text } = await run(command, options);
  assert(code === 0, `${command.join(" ")} exited with ${code}:\n${text}`);
  return text;
}

/** A fresh `exfat` or `tmpfs` drive. Declare it with `await using`. */
export async function mount(kind, size) {
  const args = [kind, size, "sh", "-c", 'echo "$MNT"; cat'];
  const holder = new Deno.Command(rig("withfs"), { args, stdin: "piped", stdout: "piped", stderr: "null" }).spawn();
  const output = holder.stdout.getReader();
  const dir = new TextDecoder().decode((await output.read()).value).trim();
  assert(dir, `withfs could not mount ${kind}`);
  return {
    dir,
    async [Symbol.asyncDispose]() {
      await holder.stdin.close();
      await output.cancel();
      await holder.status;
    },
  };
}

/** A throwaway home on another drive. */
export function homeOn(drive) {
  const home = new Home();
  Deno.removeSync(home.dir);
  home.dir = Deno.makeTempDirSync({ prefix: "agb-test-", dir: drive });
  return home;
}

/** What a transaction may leave only while it is open. */
export const TEMPORARY = /(^|\/)\.agb-\d|\.(new|lock)$|sync-backups\/journal\.json$/;

export function leftovers(home) {
  return Object.keys(home.snapshot()).filter((path) => TEMPORARY.test(path));
}
