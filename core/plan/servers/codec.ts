// Between servers and one agent's entries: its adapter, and what Windows adds to that.

import { hash } from "../../formats/hash.ts";
import type { Adapter, Entry, EntryContext, ServersLayout, Unsupported } from "../../model/adapter.ts";
import { canonical, isObject, type Json, withKeys } from "../../model/json.ts";
import type { Print } from "../../model/plan.ts";
import { formatText, type Server } from "../../model/server.ts";

export interface Codec {
  encode(name: string, server: Server): { entry: Entry } | Unsupported;
  decode(name: string, entry: Json | undefined): { server: Server; disabled?: boolean } | Unsupported;
  /** The same for entries that mean the same. */
  print(name: string, entry: Json): Print;
  /** The same only for entries whose owned keys are written alike. */
  spelling(entry: Json): Print;
  /** The entry was written for another system, as happens when a kit moves. */
  isForeign(name: string, entry: Json, server: Server): boolean;
}

/** Commands that are batch files on Windows. */
const BATCH_FILE = /^(npx|npm|pnpx|pnpm|yarn)$|\.(cmd|bat)$/i;
const READ_BY_CMD = /[&|<>^%"\r\n]/;

const prints = new WeakMap<Server, Print>();

export function serverPrint(server: Server): Print {
  let print = prints.get(server);
  if (print === undefined) prints.set(server, print = hash(canonical(server)));
  return print;
}

function isBatchFile(server: Server): boolean {
  return server.transport === "stdio" && BATCH_FILE.test(formatText(server.command));
}

/** `cmd /c npx …` is `npx …`, on every system. */
function unwrap(server: Server): Server {
  if (server.transport !== "stdio" || !/^cmd(\.exe)?$/i.test(formatText(server.command))) return server;
  const [flag = [], command = [], ...args] = server.args;
  const inner = { ...server, command, args };
  const isPlain = !args.some((arg) => READ_BY_CMD.test(formatText(arg)));
  return formatText(flag).toLowerCase() === "/c" && isBatchFile(inner) && isPlain ? inner : server;
}

export function createCodec(
  adapter: Adapter,
  layout: ServersLayout,
  { os, settings }: Omit<EntryContext, "name">,
): Codec {
  const wraps = os === "windows" && layout.needsCmd === true;
  const decodeAsIs = (name: string, entry: Json | undefined): ReturnType<Codec["decode"]> =>
    isObject(entry) ? adapter.decode(entry, { os, settings, name }) : { unsupported: "it is not an object" };

  const codec: Codec = {
    encode(name, declared) {
      const server = unwrap(declared);
      if (!wraps || server.transport !== "stdio" || !isBatchFile(server)) {
        return adapter.encode(server, { os, settings, name });
      }
      if (server.args.some((arg) => READ_BY_CMD.test(formatText(arg)))) {
        return {
          unsupported: 'on Windows it needs cmd for this command, which would act on & | < > ^ % or " in an argument',
        };
      }
      return adapter.encode({ ...server, command: ["cmd"], args: [["/c"], server.command, ...server.args] }, {
        os,
        settings,
        name,
      });
    },

    decode(name, entry) {
      const decoded = decodeAsIs(name, entry);
      return "server" in decoded ? { ...decoded, server: unwrap(decoded.server) } : decoded;
    },

    print(name, entry) {
      const decoded = codec.decode(name, entry);
      return "server" in decoded ? serverPrint(decoded.server) : codec.spelling(entry);
    },

    spelling: (entry) => hash(canonical(isObject(entry) ? withKeys({}, entry, adapter.ownedKeys) : entry)),

    isForeign(name, entry, server) {
      if (!isBatchFile(unwrap(server))) return false;
      const decoded = decodeAsIs(name, entry);
      const isWrapped = "server" in decoded && unwrap(decoded.server) !== decoded.server;
      return wraps ? !isWrapped : isWrapped && os !== "windows";
    },
  };
  return codec;
}
