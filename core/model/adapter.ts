import type { Json, JsonObject } from "./json.ts";
import type { Field, Server } from "./server.ts";
import type { SkillFlaw } from "./skill_flaws.ts";

/** One server as an agent's config holds it. */
export type Entry = JsonObject;

/**
 * `jsonc-template` is JSONC in whose raw text the agent replaces `{env:…}` and `{file:…}` before parsing.
 * In its values, `ESCAPED_BRACE` stands for a `{` that is spelled `\u007b` and so starts no replacement.
 */
export type Format = "json" | "jsonc" | "jsonc-template" | "toml";
export const ESCAPED_BRACE = "\uFDD0";

export type Os = "linux" | "darwin" | "windows";

/** All that agb knows about one agent: data and pure functions, with no I/O. */
export interface Adapter {
  apiVersion: 1;
  /** The value of an account's `agent`. */
  id: string;
  /** The agent's name, as its makers write it. */
  name: string;
  /** The name of its default target. Defaults to `id`. */
  target?: string;
  /** How to start it. `homeEnv` is the variable that points it at an account's home. */
  launch?: {
    command: string;
    homeEnv?: string;
    /** In a kit, further variables that keep its logins and sessions there, each with a folder in its home. */
    kitEnv?: Readonly<Record<string, string>>;
    /** The arguments that make it keep this project's memory in a given folder. */
    memoryArgs?(folder: string): string[];
  };
  locate(at: Location): Layout;
  /** The keys of an entry that agb owns. Every other key is kept as it is. */
  ownedKeys: readonly string[];
  /** Must give the server exactly what was declared, or say why it cannot. A reason never quotes a value. */
  encode(server: Server, context: EntryContext): { entry: Entry } | Unsupported;
  /** Takes any entry, however malformed, without throwing. `disabled` reports the agent's own off switch. */
  decode(entry: Entry, context: EntryContext): { server: Server; disabled?: boolean } | Unsupported;
}

/** `malformed` is for an entry that the agent itself rejects, and not one that is only beyond agb's model. */
export type Unsupported = { unsupported: string; malformed?: true };

export function malformed(reason: string): Unsupported {
  return { unsupported: reason, malformed: true };
}

export interface Location {
  userHome: string;
  /** Set only for an account that has a home of its own. */
  home?: string;
  /** Asks for the layout inside this project instead. */
  project?: string;
  env: Readonly<Record<string, string>>;
  os: Os;
}

export interface EntryContext {
  name: string;
  os: Os;
  /** The parsed content of `ServersLayout.settings`, if that file exists. */
  settings?: JsonObject;
}

/** A missing field means that the agent lacks that capability in this scope. */
export interface Layout {
  /** The agent's own folder. It is taken as installed when this or its servers file exists. */
  home?: string;
  servers?: ServersLayout;
  skills?: SkillsLayout;
  instructions?: string;
  instructionRules?: InstructionRule[];
  memory?: MemoryLayout;
}

/** What keeps the agent from loading all of one instructions file. */
export interface InstructionRule {
  file: string;
  /** When one of these exists, the agent loads it instead. */
  maskedBy?: string[];
  /** Even an empty file masks it. */
  masksWhenEmpty?: boolean;
  /** A file that masks it can bring it back by naming it as `@PATH`. */
  imports?: boolean;
  /** The agent cuts the text here. */
  maxBytes?: number;
  /** The key path, in the user's servers file, of a setting that replaces `maxBytes`. */
  maxBytesAt?: string[];
}

export interface ServersLayout {
  /** agb uses the first that exists, or else creates the last. */
  files: string[];
  /** The agent merges these too, so a server that is already in one of them is managed there. */
  alsoReads?: string[];
  /**
   * The default account's files, strongest first, over which the agent merges these key by key. `off` is an entry that
   * only switches a server off. `loginKeys` are keys that agb does not own, and that hold a remote server's login.
   */
  beneath?: { files: string[]; off?: Entry; loginKeys?: string[] };
  format: Format;
  /** The key path of the object that maps names to entries. */
  at: string[];
  /** A second key path at which the agent accepts entries. */
  alsoAt?: string[];
  /** Servers added or changed in this agent go back to the shared folder. */
  twoWay?: boolean;
  /** The agent guards the file with a `FILE.lock` folder, in the manner of `proper-lockfile`. */
  lock?: boolean;
  /** The agent cannot read the file when it starts with a byte order mark. */
  rejectsBom?: boolean;
  /** On Windows the agent cannot start a batch file, so `npx` and its like are written as `cmd /c npx`. */
  needsCmd?: boolean;
  /** A server gets only the variables that its entry names, not the agent's whole environment. */
  filtersEnv?: boolean;
  /** Variables that no server inherits, in upper case. A `*` at the end stands for any text. */
  withholds?: readonly string[];
  /** The agent starts a server in no fixed folder, so a relative path may lead anywhere. */
  startsAnywhere?: boolean;
  /** The agent treats names as one when this gives the same result for them. */
  nameKey?(name: string): string;
  /** A JSON file whose content decides how entries are written. */
  settings?: string;
  /** The key path of an object that has, under a project's path and then `at`, the user's servers for that project. */
  projectsAt?: string[];
  /** The agent alters a variable's value that holds a match of `pattern`, in these fields or else in any. */
  altersValues?: { pattern: RegExp; fields?: Field[] };
  /** Keys of an entry that work in other agents, and do nothing in this one. */
  ignoredKeys?: string[];
  /** Where people put servers that the agent never looks for: a key path in `file`, or else in its own files. */
  ignoredPlaces?: { file?: string; at: string[] }[];
}

export interface SkillsLayout {
  dir: string;
  /** Other folders in which the agent finds skills. */
  alsoReads?: string[];
  /** The agent ignores linked folders. */
  copy?: boolean;
  hide?: SkillSwitch;
  /** The folders in which it finds a project's skills, relative to the project. */
  projectDirs?: string[];
  /** What makes it skip a skill. */
  rejects?: SkillFlaw[];
  /** Exceptions to `dot-folder`: the skills folders whose paths end like one of these. */
  dotFoldersIn?: string[];
  /** It knows a skill by its folder, not by the name in its front matter. */
  byFolder?: boolean;
  /** Of two skills with one name, it offers both. */
  offersBoth?: boolean;
  /** Of two skills with one name, it offers the one in this folder. */
  prefers?: string;
}

/**
 * The agent's own switch for one skill: in the object at `at`, the skill's name with `value`; or in the list there,
 * `element` with `{name}` in its strings filled in.
 */
export type SkillSwitch = Pick<ServersLayout, "files" | "format" | "at"> & {
  /** The switch takes the skill's folder, not the name in its front matter. */
  byFolder?: boolean;
  /** Other elements that hide a skill, which agb only reads. In them, `{file}` is the path of its SKILL.md. */
  alsoElements?: Json[];
  /**
   * Only with `value`: the default account's files, over which the agent merges these. `settingOf` gives the value that
   * a skill ends up with, or nothing if no switch can name it alone. Both list the strongest first.
   */
  beneath?: { files: string[]; settingOf(configs: JsonObject[], name: string): Json | undefined };
} & ({ value: Json } | { element: Json });

/** Memory lives in `projectsDir/PROJECT/folder`, and `index` there lists the other files. */
export interface MemoryLayout {
  projectsDir: string;
  folder: string;
  index: string;
  /** How many lines of the index the agent loads. */
  indexLines: number;
  /** The name under `projectsDir` for the project at a path. */
  projectName(path: string): string;
  /** The key path, in the servers file, of the object whose keys are the paths of known projects. */
  projectsAt?: string[];
}

/** The plugins that come with agb, by id. Each is loaded only when it is needed. */
export type ShippedPlugins = Readonly<Record<string, () => Promise<{ default: unknown }>>>;
