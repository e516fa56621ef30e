// Literal credentials in files under git. The files are read as written, so that no entry or key escapes notice.

import { readUserJson } from "../../formats/read.ts";
import { readText, realPath } from "../../host/files.ts";
import { type Tracking, trackingOf } from "../../host/git_tracking.ts";
import { isHarmless } from "../../model/harmless.ts";
import { isObject, type Json } from "../../model/json.ts";
import { attempt, Failure } from "../../model/problem.ts";
import type { Section } from "./entries.ts";
import { type Finding, finding, type Level, type Subject } from "./finding.ts";

/** A variable in any agent's syntax. A default is a literal. */
const REFERENCE = /\$\{\w+:-([^}]*)\}|\$?\{(?:env|file|input):[^}]*\}|\$\{\w+\}|\$(?:env:)?[A-Z_][A-Z\d_]*/g;
/** `NAME=VALUE` and `NAME: VALUE`, as in a flag, a header or a query. */
const NAMED_VALUE = /([A-Za-z][\w.-]*)(?:=|: +)((?:(?:Bearer|Basic|Token) )?[^\s&"']*)/g;
/** A variable's name, a number, a path, an address, a command to run, or one short word. */
const NO_CREDENTIAL = /^([A-Z]+(_[A-Z\d]+)+|[A-Z]+|\d*|[A-Za-z]{0,7})$|^([~.]*[\\/]|[A-Za-z]:[\\/]|\w+:\/\/|[!-])/;

const STATES: Record<Tracking, string> = {
  tracked: "git tracks this file",
  untracked: "git does not ignore this file",
  unknown: "this file is in a repository, which git gave no answer about",
};

export async function checkTokens({ workspace, profile }: Subject, sections: Section[]): Promise<Finding[]> {
  const ours = [profile?.manifest.path, profile?.sources?.servers].flatMap((path) => {
    const entries = path && attempt(() => readUserJson(readText(path) ?? "", path));
    return entries && !(entries instanceof Failure) ? { target: undefined, file: realPath(path), at: [], entries } : [];
  });
  const suspects = [...ours, ...sections].flatMap(({ target, file, at, entries }) =>
    suspectsIn(entries, at, "").map((suspect) => ({ ...suspect, target, file }))
  );
  const findings: Finding[] = [];
  for (const [where, found] of Map.groupBy(suspects, ({ file }) => file)) {
    const tracking = await trackingOf(workspace.environment, where);
    if (!tracking) continue;
    const revoke = tracking === "untracked" ? "" : " If it was ever committed, revoke it.";
    const remedy = `Refer to a variable there, or have git ignore the file.${revoke}`;
    for (const { level, path, target } of found) {
      const verb = level === "fail" ? "holds" : "may hold";
      const message = `${path.join(".")} ${verb} a literal credential, and ${STATES[tracking]}`;
      const problem = { code: "token-in-git", where, message, remedy };
      findings.push(finding(tracking === "unknown" ? "warn" : level, target ? [target] : [], problem));
    }
  }
  return findings;
}

function suspectsIn(value: Json, path: string[], name: string): { level: Level; path: string[] }[] {
  if (Array.isArray(value)) {
    const flagBefore = (index: number): string => /^--[\w-]+$/.exec(String(value[index - 1]))?.[0] ?? "";
    return value.flatMap((item, index) => suspectsIn(item, [...path, String(index)], flagBefore(index)));
  }
  if (isObject(value)) {
    // `{ "secret": NAME }` refers to the credential store, so under that key only the value's own form counts.
    return Object.entries(value)
      .flatMap(([key, member]) => suspectsIn(member, [...path, key], key === "secret" ? "" : key));
  }
  const level = typeof value === "string" && levelOf(value.replace(REFERENCE, "$1"), name);
  return level ? [{ level, path }] : [];
}

function levelOf(literal: string, name: string): Level | undefined {
  const pairs = [["", name, literal], ...literal.matchAll(NAMED_VALUE)];
  const named = pairs.flatMap(([, under, written]) => {
    const value = written.replace(/^(Bearer|Basic|Token)( |$)/i, "");
    // Even a plain word is not harmless under a name that announces a credential.
    return !isHarmless("word", under) && !NO_CREDENTIAL.test(value) ? value : [];
  });
  const random = isHarmless(literal) ? [] : literal.match(/[A-Za-z\d]{20,}/g)?.filter((run) => /\d/.test(run)) ?? [];
  const hasPassword = /:\/\/[^\s/:@]*:[^\s/@]+@/.test(literal);
  // A run in one letter case may well be a digest or an id.
  const isMixed = (run: string): boolean => /[a-z]/.test(run) && /[A-Z]/.test(run);
  if (hasPassword || random.some(isMixed) || named.some((value) => !isHarmless(value))) return "fail";
  if (named.length + random.length > 0) return "warn";
}
