// Reading a remote repository with the user's own git. Nothing is checked out, so no filter, hook or line-end
// conversion gets a turn.

import { join } from "@std/path";
import { Failure, messageOf } from "../model/problem.ts";
import type { Environment } from "./environment.ts";
import { findCommand, toolVariables } from "./processes.ts";
import { readAtMost } from "./streams.ts";
import { remove } from "./write.ts";

export interface Remote {
  /** The address without its credentials. */
  label: string;
  url: string;
}

export interface GitOptions {
  environment: Environment;
  /** Whether git and ssh may ask for a password. */
  mayPrompt: boolean;
  progress?(what: string, done: number, total: number | undefined): void;
}

export interface GitEntry {
  path: string;
  mode: string;
  id: string;
  /** In bytes. Not a number for a submodule, or for a file that was not sent. */
  size: number;
}

/** These would point git at another repository, as when agb runs from a hook. */
const REPOSITORY_VARIABLE = /^GIT_(\w*(DIR|DIRECTORY|DIRECTORIES|_FILE)|WORK_TREE|NAMESPACE|QUARANTINE_PATH)$/i;
const SETTINGS = ["protocol.ext.allow=never", "gc.auto=0", "maintenance.auto=false", "fetch.unpackLimit=1"];
const NO_PROMPTS = { GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never", SSH_ASKPASS_REQUIRE: "never" };
const GIVE_UP_WHEN_STALLED = { GIT_HTTP_LOW_SPEED_LIMIT: "1", GIT_HTTP_LOW_SPEED_TIME: "60" };
const LARGEST_OUTPUT = 256 * 2 ** 20;

/** How git says that it reached the server, but cannot have just that one commit. */
const NOT_ON_OFFER = /couldn't find remote ref|not our ref|unadvertised object|does not support shallow/i;
const RECEIVING = /Receiving objects: +(\d+)%[^\r\n]*?, ([\d.]+) ([KMG])iB/g;

/** A bare repository in a folder of its own, for one remote. */
export class Repository {
  constructor(readonly folder: string, readonly remote: Remote, readonly options: GitOptions) {}

  /** The names of the remote's branches and tags. */
  async refNames(): Promise<string[]> {
    await this.#create();
    const listing = await this.#text(["ls-remote", "--heads", "--tags", "--refs", "--", this.remote.url]);
    return [...listing.matchAll(/\trefs\/\w+\/(.+)/g)].map(([, name]) => name);
  }

  /** Downloads a branch, tag or commit, and gives the commit's full name, or nothing if there is no such thing. */
  async fetch(ref: string): Promise<string | undefined> {
    const { progress } = this.options;
    let received = 1;
    progress?.(this.remote.label, 0, undefined);
    const onMessage = (message: string): void => {
      for (const [, percent, amount, unit] of message.matchAll(RECEIVING)) {
        received = Number(amount) * 1024 ** ("KMG".indexOf(unit) + 1);
        // Git counts objects, so the total is an estimate, and it stays ahead until git has ended.
        progress?.(this.remote.label, received, received * 101 / Math.max(Number(percent), 1));
      }
    };
    await this.#create(/^[\da-f]{64}$/.test(ref) ? "sha256" : undefined);
    const commit = await this.#download(ref, onMessage).catch(async (error) => {
      const [, format] = /mismatched algorithms.*server (sha\d+)/.exec(messageOf(error)) ?? [];
      if (!format) throw error;
      await this.#create(format);
      return this.#download(ref, onMessage);
    });
    progress?.(this.remote.label, received, received);
    return commit;
  }

  /** Asks for the one commit, and for more only where the server will not give just that. */
  async #download(ref: string, onMessage: (text: string) => void): Promise<string | undefined> {
    const fetch = (depth: string[], ...refspecs: string[]): Promise<string> => {
      const flags = ["--progress", "--no-tags", "--no-recurse-submodules", ...depth];
      return this.#text(["fetch", ...flags, "--", this.remote.url, ...refspecs], onMessage);
    };
    const wanted = `${ref}:refs/wanted`;
    try {
      await fetch(["--depth=1"], wanted);
    } catch (error) {
      const [reason] = NOT_ON_OFFER.exec(messageOf(error)) ?? [];
      if (!reason) throw error;
      if (/^[\da-f]{4,64}$/i.test(ref)) {
        await fetch([], "refs/heads/*:refs/all/heads/*", "refs/tags/*:refs/all/tags/*");
        return this.#commitOf(ref);
      }
      if (!reason.includes("shallow")) return undefined;
      await fetch([], wanted);
    }
    return this.#commitOf("refs/wanted");
  }

  /** Every file, link and submodule of a commit. */
  async list(commit: string): Promise<GitEntry[]> {
    const listing = await this.#text(["ls-tree", "-r", "-l", "-z", "--full-tree", commit]);
    return [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g)].map(([, mode, id, size, path]) => ({
      path,
      mode,
      id,
      size: Number(size),
    }));
  }

  /** The bytes of some files, exactly as they were committed. */
  async read(ids: string[]): Promise<Uint8Array[]> {
    if (ids.length === 0) return [];
    const output = await this.#run(["cat-file", "--batch"], { input: `${ids.join("\n")}\n` });
    let at = 0;
    return ids.map(() => {
      const start = output.indexOf(10, at) + 1;
      const [, type, size] = new TextDecoder().decode(output.subarray(at, start)).split(" ");
      if (type !== "blob") throw this.#failure("a file is missing from what it sent");
      at = start + Number(size) + 1;
      return output.subarray(start, at - 1);
    });
  }

  async #create(format?: string): Promise<void> {
    remove(this.folder);
    await this.#run(["init", "--quiet", "--bare", "--template=", ...format ? [`--object-format=${format}`] : []]);
  }

  #commitOf(name: string): Promise<string | undefined> {
    return this.#text(["rev-parse", "--verify", `${name}^{commit}`]).then((id) => id.trim(), () => undefined);
  }

  async #text(args: string[], onMessage?: (text: string) => void): Promise<string> {
    return new TextDecoder().decode(await this.#run(args, { onMessage }));
  }

  async #run(args: string[], io: { input?: string; onMessage?(text: string): void } = {}): Promise<Uint8Array> {
    const child = this.#spawn(args);
    const writer = child.stdin.getWriter();
    // A failed write means that git has ended, which its status tells.
    const sent = writer.write(new TextEncoder().encode(io.input ?? "")).then(() => writer.close()).catch(() => {});
    let messages = "";
    const heard = child.stderr.pipeThrough(new TextDecoderStream()).pipeTo(
      new WritableStream({
        write(text): void {
          messages = (messages + text).slice(-10_000);
          io.onMessage?.(text);
        },
      }),
    );
    const output = await readAtMost(child.stdout, LARGEST_OUTPUT);
    const [{ success }] = await Promise.all([child.status, sent, heard]);
    if (!output) {
      const message = `what was asked of it is over the limit of ${LARGEST_OUTPUT / 2 ** 20} MB`;
      throw new Failure({ code: "too-large", where: this.remote.label, message, remedy: "Choose a smaller skill." });
    }
    if (!success) throw this.#failure(messages);
    return output;
  }

  #spawn(args: string[]): Deno.ChildProcess {
    const { environment, mayPrompt } = this.options;
    const git = findCommand(environment, "git");
    if (!git) throw new Failure({ code: "no-git", message: "git is not on PATH", remedy: "Install git." });
    const inherited = Object.entries(toolVariables(environment)).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
    const settings = [...SETTINGS, `core.hooksPath=${join(this.folder, "no-hooks")}`];
    return new Deno.Command(git, {
      args: [`--git-dir=${this.folder}`, ...settings.flatMap((setting) => ["-c", setting]), ...args],
      env: { ...GIVE_UP_WHEN_STALLED, ...Object.fromEntries(inherited), ...!mayPrompt && NO_PROMPTS, LC_ALL: "C" },
      clearEnv: true,
      cwd: join(this.folder, ".."),
      // ssh asks on the controlling terminal, whatever its input is.
      detached: !mayPrompt && environment.os !== "windows",
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  }

  #failure(messages: string): Failure {
    const lines = messages.split(/[\r\n]+/).filter((line) => line.trim() && !/\d% \(|objects: \d|Total \d/.test(line));
    // The user's git config may have put a credential into the address too.
    let cause = lines.slice(0, 4).join("\n").replace(/(?<=:\/\/)[^\s/]*@/g, "").replace(/(?<=:\/\/\S*)\?[^\s']*/g, "");
    const { username = "", password = "" } = URL.parse(this.remote.url) ?? {};
    for (const secret of [password, username].filter((part) => !this.remote.label.includes(part))) {
      cause = cause.replaceAll(secret, "…");
    }
    const remedy = "Check the address and your connection, and that git itself may read this repository.";
    return new Failure({ code: "git", where: this.remote.label, message: `git cannot read it:\n${cause}`, remedy });
  }
}
