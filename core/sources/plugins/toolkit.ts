import { isAbsolute, join } from "@std/path";
import type { Adapter, Entry, Location, Unsupported } from "../../model/adapter.ts";
import { fromDialect, withoutEmpty } from "../../model/claude_dialect.ts";
import { isObject, mapValues } from "../../model/json.ts";
import type { Field, PluginAdapter, Toolkit } from "../../model/plugin.ts";
import { formatText, type Server, type Text } from "../../model/server.ts";
import { editor, literal, shell, UNSET } from "./syntaxes.ts";

function configFolder({ userHome, env, os }: Location): string {
  const [moved, ...usual] = os === "windows" ? [env.APPDATA, "AppData", "Roaming"] : [env.XDG_CONFIG_HOME, ".config"];
  return moved && isAbsolute(moved) ? moved : join(userHome, ...usual);
}

/** The fields of a server with every text converted, or the first refusal. */
function convertFields(
  { transport: _, ...fields }: Server,
  convert: (value: Text, field: Field) => string | Text | Unsupported,
): { fields: object } | Unsupported {
  let refusal: Unsupported | undefined;
  const converted = mapValues<unknown, unknown>(fields, (content, field) => {
    const one = (value: unknown): unknown => {
      const result = convert(value as Text, field as Field);
      if (typeof result === "object" && "unsupported" in result) refusal ??= result;
      return result;
    };
    return field === "args" ? (content as Text[]).map(one) : isObject(content) ? mapValues(content, one) : one(content);
  });
  return refusal ?? { fields: converted };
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
    const result = convertFields(server, (value, field) => syntax.spell(value, field));
    return "unsupported" in result ? result : { entry: { ...more, ...withoutEmpty(result.fields as Entry) } };
  },

  read({ url, type = url === undefined ? "stdio" : "http", ...rest }, syntax, disabled) {
    const checked = fromDialect({ ...rest, type, url } as Entry);
    if ("unsupported" in checked) return checked;
    // formatText gives back each string exactly as the entry has it.
    const result = convertFields(checked.server, (value, field) => syntax.parse(formatText(value), field));
    if ("unsupported" in result) return result;
    return { server: { transport: checked.server.transport, ...result.fields } as Server, ...disabled && { disabled } };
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
