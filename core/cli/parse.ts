import { parseArgs } from "@std/cli";
import { closestString } from "@std/text";
import { Failure } from "../model/problem.ts";
import { type Command, usageError } from "./command.ts";
import { COMMANDS } from "./commands.ts";
import { type Flag, type FlagName, FLAGS, type Flags, GLOBAL_FLAGS } from "./flags.ts";

export interface CommandLine {
  /** Missing when the words name no command, or only a group such as `mcp`. */
  command?: Command;
  args: string[];
  rest: string[];
  flags: Flags;
}

const flagOf = (name: FlagName): Flag => FLAGS[name];

/** The words before `--`. Those after it belong to another program. */
export function ownWords(argv: readonly string[]): readonly string[] {
  return argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
}

/** The words that are neither flags nor their values. Flags may come before the command. */
export function plainWords(words: readonly string[]): string[] {
  return words.filter((word, index) => !word.startsWith("-") && !flagWritten(words[index - 1])?.value);
}

export function flagWritten(word = ""): Flag | undefined {
  if (word.startsWith("--")) return flagOf(word.slice(2) as FlagName);
  return word.startsWith("-") ? Object.values<Flag>(FLAGS).find(({ short }) => short === word.slice(1)) : undefined;
}

export function commandNamedBy(words: string[]): Command | undefined {
  return COMMANDS.findLast(({ name }) =>
    name.startsWith(words[0]) && name.split(" ").every((word, index) => words[index] === word)
  );
}

export function parseCommandLine(argv: readonly string[]): CommandLine {
  const own = ownWords(argv);
  const plain = plainWords(own);
  const words = plain.slice(Number(plain[0] === "help"));
  const help = plain[0] === "help" || own.includes("--help") || own.includes("-h");
  const command = commandNamedBy(words);
  if (!command || help) return { command, args: command ? [] : words, rest: [], flags: { help } };

  const allowed = [...command.flags, ...GLOBAL_FLAGS];
  const { args: given, rest, flags } = parse(argv, allowed, (flag) => {
    const nearest = closestString(flag.replace(/^-+/, "").slice(0, 50) || "?", allowed);
    throw usageError(command, `"agb ${command.name}" has no flag ${flag}; the nearest is --${nearest}`);
  });
  const empty = allowed.find((name) => flags[name] !== undefined && [flags[name]].flat().includes(""));
  if (empty) throw usageError(command, `--${empty} needs a value`);
  if (flags.profile && flags.project && !command.checksBoth) {
    throw usageError(command, "--profile and --project do not go together");
  }
  const args = given.slice(command.name.split(" ").length);
  return { command, flags, ...checkArguments(command, args, rest) };
}

function parse(argv: readonly string[], names: FlagName[], onUnknown: (flag: string) => false): CommandLine {
  if (!argv.some((word) => word.startsWith("-"))) return { args: [...argv], rest: [], flags: {} };
  const valued = names.filter((name) => flagOf(name).value);
  const { _: args, "--": rest = [], ...flags } = parseArgs(argv, {
    "--": true,
    string: ["_", ...valued],
    boolean: names.filter((name) => !flagOf(name).value),
    collect: valued.filter((name) => flagOf(name).repeats),
    alias: Object.fromEntries(names.flatMap((name) => flagOf(name).short ? [[flagOf(name).short, name]] : [])),
    unknown: (arg, key) => key === undefined || onUnknown(arg.split("=")[0]),
  });
  return { args, rest, flags };
}

function checkArguments(command: Command, given: string[], rest: string[]): { args: string[]; rest: string[] } {
  const [own, commandLine] = (command.takes ?? "").split("[--");
  // Without a command line to pass on, `--` only ends the flags.
  const args = commandLine === undefined ? [...given, ...rest] : given;
  const takes = own.split(" ").filter(Boolean);
  const missing = takes.filter((word) => !word.startsWith("["))[args.length];
  if (missing) throw usageError(command, `"agb ${command.name}" needs ${missing}`);
  if (args.length > takes.length && !own.includes("…")) {
    throw usageError(command, `"agb ${command.name}" takes ${command.takes ?? "no arguments"}, but got ${args.length}`);
  }
  return { args, rest: commandLine === undefined ? [] : rest };
}

export function unknownCommand(words: string[]): Failure {
  const written = words.slice(0, COMMANDS.some(({ name }) => name.startsWith(`${words[0]} `)) ? 2 : 1).join(" ");
  const nearest = closestString(written.slice(0, 50) || "?", COMMANDS.map(({ name }) => name));
  const remedy = `The nearest is: agb ${nearest}\nAll commands: agb --help`;
  return new Failure({ code: "usage", message: `"${written}" is not a command`, remedy });
}
