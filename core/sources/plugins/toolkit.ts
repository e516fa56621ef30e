import { isAbsolute, join } from "@std/path";
import type { Adapter, Location } from "../../model/adapter.ts";
import { readFields, withSwitch, writeFields } from "../../model/fields.ts";
import type { PluginAdapter, Toolkit } from "../../model/plugin.ts";
import { editor, literal, shell, UNSET } from "./syntaxes.ts";

function configFolder({ userHome, env, os }: Location): string {
  const [moved, ...usual] = os === "windows" ? [env.APPDATA, "AppData", "Roaming"] : [env.XDG_CONFIG_HOME, ".config"];
  return moved && isAbsolute(moved) ? moved : join(userHome, ...usual);
}

/** Frozen, since every plugin gets the same one. */
const tools: Toolkit = Object.freeze<Toolkit>({
  version: 1,
  join,
  configFolder,
  appFolder: (at) => at.os === "darwin" ? join(at.userHome, "Library", "Application Support") : configFolder(at),
  syntaxes: Object.freeze({
    literal: Object.freeze(literal),
    shell: Object.freeze(shell),
    editor: Object.freeze(editor),
  }),
  unset: UNSET,

  write(server, syntax, more = {}) {
    const written = writeFields(server, (value, field) => syntax.spell(value, field));
    return "unsupported" in written ? written : { entry: { ...more, ...written.entry } };
  },

  read({ url, type = url === undefined ? "stdio" : "http", ...rest }, syntax, disabled) {
    return withSwitch(readFields({ ...rest, type, url }, (source, field) => syntax.parse(source, field)), !!disabled);
  },
});

/** Refuses a promise, whose rejection would otherwise end the process. */
export function settled<T>(result: T): T {
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw new TypeError("a plugin's functions must not be async");
}

/** Makes an adapter of a plugin by handing its functions the toolkit. */
export function equip(plugin: PluginAdapter): Adapter {
  const { apiVersion, id, name, launch, ownedKeys } = plugin;
  return {
    apiVersion,
    id,
    name,
    launch,
    ownedKeys,
    locate: (at) => settled(plugin.locate({ ...at, env: { ...at.env }, tools })),
    encode: (server, context) => settled(plugin.encode(server, { ...context, tools })),
    decode: (entry, context) => settled(plugin.decode(entry, { ...context, tools })),
  };
}
