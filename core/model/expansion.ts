// Sync never expands a variable. The bridge does, when it starts a server.

import type { ServersLayout } from "./adapter.ts";
import { PASSPHRASE_VARIABLE } from "./bridge.ts";
import { textsByField } from "./fields.ts";
import { Failure } from "./problem.ts";
import type { Server, Text, Variable } from "./server.ts";

type Vars = Readonly<Record<string, string>>;

/** The variable that gives `agb serve --http` its token. */
export const TOKEN_VARIABLE = "AGB_BRIDGE_TOKEN";

/** Whether a variable is the bridge's own, and so is never handed to a server. */
export function isWithheld(name: string): boolean {
  return [PASSPHRASE_VARIABLE, TOKEN_VARIABLE].includes(name.toUpperCase());
}

/** A variable's value. Agents forward one that is unset as empty, or as the reference itself. */
export function valueOf(vars: Vars, name: string): string | undefined {
  const value = Object.hasOwn(vars, name) ? vars[name] : "";
  return value === "" || value === `\${${name}}` ? undefined : value;
}

/** Throws a `Failure` that names each of a server's variables that cannot be filled in. */
export function requireVariables(vars: Vars, server: string, variables: Variable[]): void {
  const lacking = variables.filter(({ env, default: fallback }) =>
    isWithheld(env) || (valueOf(vars, env) ?? fallback) === undefined
  );
  const problems = [...new Set(lacking.map(({ env }) => env))].map((name) => ({
    code: "unset-variable",
    message: `"${server}" needs \${${name}}, which is ${isWithheld(name) ? "never given to a server" : "not set"}`,
    remedy: isWithheld(name) ? "Use another variable." : `Set ${name} where the agent starts, then restart the agent.`,
  }));
  if (problems.length > 0) throw new Failure(problems);
}

/** One text of the server called `server`, with its variables filled in. */
export function expandText(vars: Vars, server: string, text: Text): string {
  requireVariables(vars, server, text.filter((piece) => typeof piece !== "string"));
  return text.map((piece) => typeof piece === "string" ? piece : valueOf(vars, piece.env) ?? piece.default).join("");
}

/** The names of the server's variables whose present values this agent would not pass on as they are. */
export function alteredVariables({ altersValues }: ServersLayout, server: Server, vars: Vars): string[] {
  if (!altersValues) return [];
  const { pattern, fields } = altersValues;
  const used = textsByField(server).flatMap(([field, text]) => !fields || fields.includes(field) ? text : []);
  const names = new Set(used.flatMap((piece) => typeof piece === "string" ? [] : piece.env));
  return [...names].filter((name) => (valueOf(vars, name) ?? "").search(pattern) >= 0);
}
