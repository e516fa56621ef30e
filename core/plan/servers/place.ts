import { readConfig } from "../../formats/read.ts";
import { loadConfig, type LoadedConfig } from "../../host/config_file.ts";
import { readText, refuseDangling, refuseReadOnly } from "../../host/files.ts";
import type { Entry, ServersLayout } from "../../model/adapter.ts";
import { isObject, type Json, type JsonObject, sameValue, valueAt, withKeys } from "../../model/json.ts";
import { once } from "../../model/memo.ts";
import { ABSENT, type ConfigFile, editStep, type Print, type Step } from "../../model/plan.ts";
import { attempt, Failure } from "../../model/problem.ts";
import { describeSuspects, suspectsOf } from "../../model/secrets.ts";
import { launchesBridge } from "../../model/bridge.ts";
import type { Server } from "../../model/server.ts";
import { refuseTooMany } from "../../sources/manifest.ts";
import { findMistake } from "../../sources/server_fields.ts";
import { type Context, type Place, warn } from "../board.ts";
import { type Site } from "../places.ts";
import { wayToShare } from "../ways_out.ts";
import { bridgeAdvice } from "./bridge_advice.ts";
import { createCodec, serverPrint } from "./codec.ts";
import { describeServer } from "./describe.ts";

export interface ServerSite extends Site {
  file: ConfigFile;
  at: string[];
}

/** The entries at one key path of one config file. `load` is shared by the places of that file. */
export function serverPlace(context: Context, site: ServerSite, load = () => loadConfig(site.file)): Place<Server> {
  const { file, at, model: { adapter } } = site;
  const layout = site.model.layout.servers!;
  const loaded = attempt(() => {
    const config = load();
    if (config.text === undefined) refuseDangling(file.path);
    if (site.targets.some((target) => target.adapter !== adapter)) {
      const message = `${site.targets.map(({ name }) => name).join(" and ")} are different agents, but share this file`;
      throw new Failure({ code: "clash", where: file.path, message, remedy: "Correct setup.destinations." });
    }
    if (layout.rejectsBom && config.text?.startsWith("\uFEFF")) {
      warn(context, `${file.path} starts with a byte order mark, which some versions of ${adapter.name} reject.`);
    }
    return { entries: entriesIn(config, site), settings: readSettings(layout) };
  });
  const { entries, settings } = loaded instanceof Failure ? {} as Partial<Exclude<typeof loaded, Failure>> : loaded;
  const entryOf = (name: string): Json | undefined =>
    entries && Object.hasOwn(entries, name) ? entries[name] : undefined;
  const codec = createCodec(adapter, layout, { os: context.workspace.environment.os, settings });
  // An entry with none of our keys only adjusts a server that another file defines.
  const isDefinition = (entry: Json): boolean => !isObject(entry) || adapter.ownedKeys.some((key) => key in entry);
  const names = new Set(Object.keys(entries ?? {}).filter((name) => isDefinition(entries![name])));
  const checkWritable = once(() => refuseReadOnly(file.path));

  /** The entries that are just as agb would write them for a server. */
  const asWritten = new Map<string, { server: Server; print: Print }>();
  const decode = (name: string) => codec.decode(name, entryOf(name));
  const encode = (name: string, server: Server): Entry => (codec.encode(name, server) as { entry: Entry }).entry;

  function change(name: string, after: Entry | undefined): Step[] {
    checkWritable();
    const markers: [string, string] = [`AgentBridge MCP begin ${name}`, `AgentBridge MCP end ${name}`];
    const toml = file.format === "toml" && { markers };
    return [editStep(file, { path: [...at, name], before: entryOf(name), after, ...toml })];
  }

  return {
    key: site.key,
    targets: site.targets,
    agent: adapter.id,
    twoWay: layout.twoWay === true && !context.profile.project,
    writesBack: layout.twoWay,
    problem: loaded instanceof Failure ? loaded.problems[0] : undefined,
    names,
    isGone: entries === undefined,
    pathOf: () => file.path,

    want(name, server) {
      const encoded = codec.encode(name, server);
      if (!("entry" in encoded)) {
        const advice = context.profile.project ? "" : bridgeAdvice(codec, layout, name, server);
        return { unsupported: encoded.unsupported + advice };
      }
      if (!sameValue(encoded.entry, entryOf(name))) return codec.print(name, encoded.entry);
      // The usual case: this very server was agreed on, and its entry is as it would be written. That needs no decoding.
      const base = context.ledger.slots(site.key)[name]?.base;
      const print = !layout.settings && base === serverPrint(server) ? base : codec.print(name, encoded.entry);
      asWritten.set(name, { server, print });
      return print;
    },

    observe({ name, base, record }) {
      if (!names.has(name)) return ABSENT;
      const isUntouched = base && record?.spelling && record.spelling === codec.spelling(entryOf(name)!);
      return isUntouched ? base : asWritten.get(name)?.print ?? codec.print(name, entryOf(name)!);
    },

    needsRewrite(name, server) {
      if (asWritten.get(name)?.server === server) return false;
      const entry = entryOf(name)!;
      return codec.isForeign(name, entry, server) ||
        (layout.settings !== undefined && codec.print(name, entry) !== codec.print(name, encode(name, server)));
    },

    notes: (name, server, written) =>
      layout.settings ? { spelling: codec.spelling(written ? encode(name, server) : entryOf(name)!) } : {},

    read(name) {
      const decoded = decode(name);
      if (!("server" in decoded)) return decoded;
      return launchesBridge(decoded.server) ? { unsupported: "it starts agb's own bridge" } : decoded.server;
    },

    isSwitchedOff: (name) => (decode(name) as { disabled?: boolean }).disabled === true,

    whyHeld(name, server, known) {
      const mistake = findMistake(server);
      if (mistake) return `its ${mistake.key} ${mistake.mistake}`;
      const suspects = suspectsOf(server, known);
      if (suspects.length === 0) return undefined;
      return `it may hold a credential (${describeSuspects(suspects)}). ${wayToShare(context, name)}`;
    },

    write(name, server) {
      const entry = encode(name, server);
      const old = entryOf(name);
      if (!isObject(old)) return change(name, entry);
      const merged = { ...entry, ...withKeys(old, entry, adapter.ownedKeys) };
      const decoded = codec.decode(name, merged);
      if (!("unsupported" in decoded)) return change(name, merged);
      // Some agents will not start with such an entry, and one that does not read back could never be in sync.
      const message =
        `an option that was added to "${name}" does not go with its new definition: ${decoded.unsupported}`;
      throw new Failure({
        code: "option-clash",
        where: file.path,
        message,
        remedy: "Take that option out, then sync again.",
      });
    },

    remove: (name) => names.has(name) ? change(name, undefined) : [],

    preview(name, server) {
      const decoded = names.has(name) ? decode(name) : undefined;
      const agent = decoded && ("server" in decoded ? describeServer(decoded.server) : [`(${decoded.unsupported})`]);
      return { agent: agent ?? [], library: server ? describeServer(server) : [] };
    },
  };
}

function entriesIn({ value }: LoadedConfig, { at, file, model }: ServerSite): JsonObject | undefined {
  const blocker = at.findIndex((_, depth) => !isObject(valueAt(value, at.slice(0, depth + 1)) ?? {}));
  if (blocker >= 0 || valueAt(value, at) === null) {
    const message = `"${at.join(".")}" does not hold a map of servers`;
    throw new Failure({ code: "invalid", where: file.path, message, remedy: "Correct or remove that key." });
  }
  const entries = valueAt(value, at) as JsonObject | undefined;
  refuseTooMany(Object.keys(entries ?? {}).length, "servers", file.path);
  // Where the agent's second key path could also be a server's name, its content tells which it is.
  const isSecondPath = at.length > model.layout.servers!.at.length;
  return isSecondPath && !Object.values(entries ?? {}).every(isObject) ? undefined : entries;
}

function readSettings({ settings }: ServersLayout): JsonObject | undefined {
  const text = settings && readText(settings);
  return text ? readConfig(text, "jsonc", settings) : undefined;
}
