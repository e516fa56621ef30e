// Turning the literal credentials of a server into references to variables.

import { describeSuspects, replaceSuspects, type Suspect, suspectsOf } from "../model/secrets.ts";
import { formatText, type Server, text, variablesOf } from "../model/server.ts";
import { type Context, type Library, warn } from "../plan/board.ts";

export interface Shareable<V> {
  value: V;
  /** The variables that now stand where literals stood. */
  awaits: string[];
}

/** `server` with a variable in place of each suspect literal that the library does not already hold. */
export function withVariables(
  context: Context,
  library: Library<Server>,
  name: string,
  server: Server,
): Shareable<Server> {
  const { vars } = context.workspace.environment;
  const suspects = suspectsOf(server, library.items.get(name)?.value);
  if (suspects.length === 0) return { value: server, awaits: [] };
  const usedElsewhere = new Set(
    [...library.items].flatMap(([other, { value }]) => other === name ? [] : variablesOf(value).map(({ env }) => env)),
  );
  const chosen = new Map<string, string>();

  const value = replaceSuspects(server, (suspect) => {
    const written = formatText(suspect.value);
    if (!suspects.some((other) => formatText(other.value) === written)) return suspect.value;
    const secret = written.slice(suspect.prefix.length);
    // A name that already holds something else would silently give the server the wrong value.
    const isFree = (variable: string): boolean =>
      (chosen.get(variable) ?? vars[variable] ?? (usedElsewhere.has(variable) ? undefined : secret)) === secret;
    const variable = candidateNames(name, suspect).find(isFree)!;
    chosen.set(variable, secret);
    return text(suspect.prefix, { env: variable });
  });

  const awaits = [...chosen.keys()];
  const unset = awaits.filter((variable) => !vars[variable]);
  const advice = unset.length > 0 ? ` Set ${unset.join(", ")} to what the agent has there, then run agb sync.` : "";
  warn(
    context,
    `"${name}" is shared with ${awaits.join(", ")} in place of its ${describeSuspects(suspects)}.${advice}`,
  );
  return { value, awaits };
}

/** An `env` key keeps its own name where it can, since Codex forwards variables only under that. */
function* candidateNames(server: string, { field, name }: Suspect): Generator<string> {
  if (field === "env" && /^[A-Za-z_]\w*$/.test(name)) yield name;
  const role = /^authorization$/i.test(name)
    ? "token"
    : name.replace(/^(-+|x-)/i, "") || (field === "url" ? field : "secret");
  const base = `${server}_${role}`.toUpperCase().replace(/\W+/g, "_").replace(/^(?=\d)/, "_");
  for (let number = 1;; number++) yield number === 1 ? base : `${base}_${number}`;
}
