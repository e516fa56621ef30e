// A file in a format that this agb does not know yet is refused, and nothing is written.

import { assertMatch, assertStringIncludes } from "@std/assert";
import { basename } from "@std/path";
import { BACKUPS, MANIFEST, SHARED, STATE } from "../support/home.ts";
import STORED from "./format_1.json" with { type: "json" };
import { unpack } from "./packing.ts";

const FOLDER = ".config/agentbridge";
const NEWEST_SYNC = Object.keys(STORED.home).findLast((path) => path.endsWith("/sync.json"));
const KIT = "--config kit/data/config.json";

/** Each file, the key path of its version, and the commands that would read or replace it. */
const CASES = [
  [MANIFEST, [], ["sync", "init", "mcp add context7"]],
  [MANIFEST, ["setup"], ["sync", "init", "resolve tickets --keep cx"]],
  [STATE, [], ["sync", "undo", "restore dropped", "trust app --revoke"]],
  [`${BACKUPS}/journal.json`, [], ["sync", "undo"], STORED.halfSwapped],
  [NEWEST_SYNC, [], ["undo", "history"]],
  [`${FOLDER}/trusted-projects.json`, [], ["sync --project app", "trust app", "trust app --revoke"]],
  [`${FOLDER}/credentials/store.json`, [], ["mcp secret delete vault key", "mcp auth wiki --logout"]],
  [`${SHARED}/skills.lock.json`, [], ["skill install", "skill remove changelog", "skill add agentbridge"]],
  ["kit/data/kit.json", [], [`sync ${KIT}`, "kit init kit"], STORED.kit],
];

for (const [path, at, commands, layer = {}] of CASES) {
  const name = `a newer ${[basename(path), ...at].join(" ")} is refused, untouched`;
  Deno.test(name, { ignore: Deno.build.os === "windows" }, async () => {
    using home = unpack(STORED.home, layer);
    home.editJson(path, (file) => Object.assign(at.length ? file[at[0]] : file, { version: 999, newKey: true }));
    for (const command of commands) {
      const { text } = await home.writesNothing(2, ...command.split(" "));
      assertStringIncludes(text, basename(path));
      assertMatch(text, /Upgrade agb|a later agb/);
    }
  });
}
