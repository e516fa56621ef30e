// Bringing edits to a running bridge.

import { isAbsolute } from "@std/path";
import type { Contents, Gateway } from "../bridge/gateway/gateway.ts";
import { ChangeSignal, type Interest } from "../host/changes.ts";
import { readBytes, realPath } from "../host/files.ts";
import { delay } from "../host/timing.ts";
import { attempt, Failure } from "../model/problem.ts";

/** Setting up the watches can wait until a client has had its first answers. */
const WATCH_DELAY_MS = 250;
const POLL_MS = 1000;

/** Gives the gateway new contents whenever a file that they come from has changed. */
export async function followContents(
  gateway: Gateway,
  contents: Contents,
  read: () => Promise<Contents>,
  signal: AbortSignal,
): Promise<void> {
  await delay(WATCH_DELAY_MS);
  using changes = new ChangeSignal(signal);
  // A new watch is followed by a read, so that nothing falls between the two.
  while (changes.watch(watchedFor(contents)) || await changes.next()) {
    contents = await read();
    if (!signal.aborted) gateway.update(contents);
  }
}

function watchedFor({ config, errors, catalogue }: Contents): Interest[] {
  // A file that has been broken from the start is known only from its error.
  const broken = errors.flatMap(({ where }) => where && isAbsolute(where) ? where.replace(/:\d+:\d+$/, "") : []);
  const files = [...config.files, ...broken].flatMap((path) => [path, realPath(path)]);
  return [...new Set([...files, ...catalogue.watched])].map((path) => ({ path, isShallow: true }));
}

/**
 * Calls `reload` soon, and whenever the files that it last named have changed. It polls, because every agent runs a
 * proxy for each routed server, and Linux gives a user only 128 watchers.
 */
export async function followFiles(reload: () => Promise<string[]>, signal: AbortSignal): Promise<void> {
  let files: string[] = [];
  let seen: string | undefined;
  while (await delay(POLL_MS), !signal.aborted) {
    const now = files.map(textOf).join("\0");
    if (now !== seen) [seen, files] = [now, await reload()];
  }
}

function textOf(path: string): string {
  const bytes = attempt(() => readBytes(path));
  return bytes instanceof Failure ? "" : new TextDecoder().decode(bytes);
}
