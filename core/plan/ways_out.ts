import { shellWord } from "../formats/shell.ts";
import type { Kind } from "../model/plan.ts";
import { profilesOf } from "../sources/profile.ts";
import type { Context } from "./board.ts";

/** The command line that names an item, ready to paste. */
export function commandFor({ profile }: Context, command: string, kind: Kind, name: string): string {
  // A leading "-" would read as a flag, and every memory project has one.
  const item = shellWord(name.startsWith("-") || kind === "memory" ? `${kind}/${name}` : name);
  if (profile.project) return `agb ${command} ${item} --project ${shellWord(profile.project)}`;
  const hasSeveral = Object.keys(profilesOf(profile.manifest)).length > 1;
  return `agb ${command} ${item}${hasSeveral ? ` --profile ${shellWord(profile.name)}` : ""}`;
}

/** The two commands that settle a conflict with `target`. */
export function waysOut(context: Context, kind: Kind, name: string, target: string): string {
  const resolve = commandFor(context, "resolve", kind, name);
  return `Keep this version:  ${resolve} --keep ${target}\nDiscard it:         ${resolve} --keep library`;
}

export function wayToShare(context: Context, server: string): string {
  return `To share it with a variable in that place: ${commandFor(context, "import", "mcp", server)}`;
}
