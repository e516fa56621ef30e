// Local repositories, and homes whose git can reach nothing else.

import { assert, assertEquals } from "@std/assert";
import { toFileUrl } from "@std/path";
import { Home, SHARED, skillText } from "../support/home.ts";

export const LOCK = `${SHARED}/skills.lock.json`;
export const SKILLS = `${SHARED}/skills`;
export const COPIES = ".gemini/config/skills";

const GIT_VARS = { PATH: Deno.env.get("PATH"), GIT_CONFIG_NOSYSTEM: "1", GIT_ALLOW_PROTOCOL: "file" };

export class Upstream extends Home {
  url = toFileUrl(this.dir).href;

  constructor(files = TWO_SKILLS, ...initFlags) {
    super(files);
    this.git("init", "--quiet", "--initial-branch=main", ...initFlags);
    this.first = this.commit();
  }

  git(...args) {
    const { success, stdout, stderr } = new Deno.Command("git", {
      args: ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args],
      cwd: this.dir,
      clearEnv: true,
      env: { ...this.childEnv(), ...GIT_VARS },
    }).outputSync();
    assert(success, new TextDecoder().decode(stderr));
    return new TextDecoder().decode(stdout).trim();
  }

  commit(files = {}) {
    for (const [path, content] of Object.entries(files)) this.write(path, content);
    this.git("add", "--all", "--force");
    this.git("commit", "--quiet", "--allow-empty", "--message=Change");
    return this.git("rev-parse", "HEAD");
  }
}

const TWO_SKILLS = {
  "README.md": "Skills.\n",
  "skills/review/SKILL.md": skillText("review"),
  "skills/review/notes/style.md": "Be kind.\n",
  "skills/lint/SKILL.md": skillText("lint"),
};

/** A home with a shared folder, one target that gets links and one that gets copies. */
export function skillHome(files = {}) {
  const home = new Home(files);
  home.profile({ targets: ["cc", "ag"], shared: "shared" });
  Deno.mkdirSync(home.path("tmp"));
  home.vars = { ...GIT_VARS, TMPDIR: home.path("tmp") };
  return home;
}

/** Makes git take each of `addresses` for the local repository. */
export function redirect(home, upstream, ...addresses) {
  home.write(".gitconfig", `[url "${upstream.url}"]\n${addresses.map((one) => `insteadOf = ${one}\n`).join("")}`);
}

export const pinsOf = (home) => home.json(LOCK).skills;

export async function statusesOf(home) {
  return Object.fromEntries((await home.run("skill", "list")).skills.map(({ name, status }) => [name, status]));
}

/** Runs a command that must end with `code` and leave everything as it was, and gives what it printed. */
export async function leavesAlone(home, code, ...args) {
  const before = home.snapshot();
  const result = await home.agb("skill", ...args);
  assertEquals(result.code, code, result.text);
  assertEquals(home.snapshot(), before, result.text);
  assert(!result.text.includes("fault in agb"), result.text);
  return result.text;
}

export const refused = (home, ...args) => leavesAlone(home, 2, ...args);
