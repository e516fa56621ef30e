// Credentials in instructions and skills. Prose and code are full of odd words, so unlike in a server, only what
// announces itself as a credential counts, and unless it is a password, it must look random too.

import { join } from "@std/path";
import { readText } from "../host/files.ts";
import { filesOf } from "../host/tree.ts";
import type { Kind } from "../model/plan.ts";
import { attempt, Failure } from "../model/problem.ts";
import type { Context } from "./board.ts";
import { type Password, passwordsIn } from "./passwords.ts";
import type { Skill } from "./skills/skill.ts";
import { commandFor } from "./ways_out.ts";

const ANNOUNCEMENTS = [
  /\b(?:sk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf|npm)[-_]/,
  /\b(?=AKIA|AIza|eyJ)/,
  /(?:[Kk]ey|KEY|[Tt]oken|TOKEN|[Ss]ecret|SECRET|[Pp]assword|PASSWORD)["']? ?[:=] ?["'`]?/,
  /Bearer |PRIVATE KEY-----\r?\n|:\/\/\w+:/,
];
const ANNOUNCED = new RegExp(`(?:${ANNOUNCEMENTS.map(({ source }) => source).join("|")})([\\w+/-]{16,200})`, "g");

function looksRandom(value: string): boolean {
  const isScrambled = (run: string): boolean => new Set(run).size >= 10 && /\d[A-Za-z]+\d/.test(run);
  return !/example/i.test(value) && (value.match(/[A-Za-z\d]{16,}/g) ?? []).some(isScrambled);
}

/** The line of the first credential in `text` that `known` does not hold. */
export function credentialInText(text: string, known = ""): string | undefined {
  const found = text.matchAll(ANNOUNCED).find(([, value]) => looksRandom(value) && !known.includes(value)) ??
    newPassword(text, known);
  return found && `line ${text.slice(0, found.index).split("\n").length}`;
}

/** A password may be a word that `known` uses in another sense. */
function newPassword(text: string, known: string): Password | undefined {
  const shared = new Set(passwordsIn(known).map(({ value }) => value));
  return passwordsIn(text).find(({ value }) => !shared.has(value));
}

/** The file and line of the first credential in `skill` that `known` does not hold. */
export function credentialInSkill(skill: Skill, known?: Skill): string | undefined {
  const knownFiles = known && filesOf(known.tree());
  for (const [file, print] of filesOf(skill.tree())) {
    if (knownFiles?.get(file) === print) continue;
    const line = credentialInText(textIn(skill, file), known && textIn(known, file));
    if (line) return `${file}, ${line}`;
  }
}

/** Empty for a binary file. */
function textIn({ from }: Skill, file: string): string {
  const text = attempt(() => readText(join(from, file)));
  return text instanceof Failure ? "" : text ?? "";
}

/** Why an item with a credential at `where` stays with its agent. */
export function heldFor(context: Context, kind: Kind, name: string, where: string | undefined): string | undefined {
  return where && `it may hold a credential (${where}). Take that out, or share it as it is: ` +
      `${commandFor(context, "import", kind, name)} --allow-literal`;
}

/** Stops a request that would give the credential at `where` to every agent. */
export function refuseCredential(name: string, where: string | undefined): void {
  if (!where) return;
  const remedy = "Take that out, or add --allow-literal to give it to every agent.";
  throw new Failure({ code: "literal", message: `"${name}" may hold a credential (${where})`, remedy });
}
