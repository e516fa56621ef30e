import type { Command } from "./command.ts";
import { type Flag, type FlagName, FLAGS, GLOBAL_FLAGS } from "./flags.ts";
import { table } from "./style.ts";

export function overview(commands: readonly Command[]): string {
  return [
    "agb gives all your coding agents the same MCP servers, skills, instructions and memory.",
    "",
    "Commands:",
    ...table(commands.flatMap(({ name, summary, example }) => [[name, summary], ["", `$ ${example}`]]), "  "),
    "",
    "Flags for every command:",
    ...table([...GLOBAL_FLAGS.map(flagRow), ["--version", "show the version"]], "  "),
    "",
    "Exit codes: 0 success, 1 changes pending (--check) or a failed check (doctor), 2 conflict or failure.",
  ].join("\n");
}

export function helpFor({ name, takes, summary, flags, example }: Command): string {
  return [
    `${summary}.`,
    "",
    `Usage: agb ${name} [FLAGS]${takes ? ` ${takes}` : ""}`,
    "",
    ...table([...flags, ...GLOBAL_FLAGS].map(flagRow), "  "),
    "",
    `Example: ${example}`,
  ].join("\n");
}

function flagRow(name: FlagName): string[] {
  const { short, value, repeats, help }: Flag = FLAGS[name];
  return [`${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}` : ""}`, repeats ? `${help} (repeatable)` : help];
}
