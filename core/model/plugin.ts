// The public interface for plugins. A plugin imports nothing, so its functions are handed the helpers that they need.

import type { Adapter, Entry, EntryContext, Layout, Location, Unsupported } from "./adapter.ts";
import type { Field, Server, Text } from "./server.ts";

/** Raised only by a change that would break an existing plugin. */
export const API_VERSION = 1;

/** A plugin's default export: an adapter whose `id` is also its target name, and whose functions get `tools`. */
export interface PluginAdapter extends Omit<Adapter, "target" | "locate" | "encode" | "decode"> {
  locate(at: Location & { tools: Toolkit }): Layout;
  encode(server: Server, context: EntryContext & { tools: Toolkit }): ReturnType<Adapter["encode"]>;
  decode(entry: Entry, context: EntryContext & { tools: Toolkit }): ReturnType<Adapter["decode"]>;
}

/** How an agent writes literals and variables inside one string. */
export interface Syntax {
  spell(value: Text, field: Field): string | Unsupported;
  parse(source: string, field: Field): Text | Unsupported;
}

export interface Toolkit {
  /** Raised when a helper is added. */
  version: 1;
  join(path: string, ...parts: string[]): string;
  /** `%APPDATA%` on Windows, and otherwise `$XDG_CONFIG_HOME` or `~/.config`. */
  configFolder(at: Location): string;
  /** For desktop applications: as `configFolder`, but `~/Library/Application Support` on macOS. */
  appFolder(at: Location): string;
  /** The server's fields under their usual names, with no `type` and no empty list or map. `more` is put first. */
  write(server: Server, syntax: Syntax, more?: Entry): { entry: Entry } | Unsupported;
  /** Reads fields that have their usual names. Without a `type`, a `url` means HTTP. `disabled` is passed on. */
  read(fields: Partial<Entry>, syntax: Syntax, disabled?: boolean): ReturnType<Adapter["decode"]>;
  syntaxes: {
    /** Nothing is expanded. */
    literal: Syntax;
    /** `${NAME}`, `${NAME:-default}` and `$NAME`. */
    shell: Syntax;
    /** `${env:NAME}`. Any other `${…}` is the agent's own. */
    editor: Syntax;
  };
  /** A variable that is never set. `shell` reads a reference to it as the literal text of its default. */
  unset: string;
}
