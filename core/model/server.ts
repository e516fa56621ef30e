import type { Unsupported } from "./adapter.ts";

/** A variable that the agent reads when it starts the server. agb never expands it while syncing. */
export type Variable = { env: string; default?: string };

/** Literal pieces and variables. No literal is empty or follows another, so equal texts are equal arrays. */
export type Text = readonly (string | Variable)[];

export type StdioServer = { transport: "stdio"; command: Text; args: Text[]; env: Record<string, Text>; cwd?: Text };
export type RemoteServer = { transport: "http" | "sse"; url: Text; headers: Record<string, Text> };

/** A forwarded variable is `env.NAME = [{ env: "NAME" }]`; a bearer token is an `Authorization` header. */
export type Server = StdioServer | RemoteServer;

export type Field = "command" | "args" | "env" | "cwd" | "url" | "headers";

const REFERENCE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** Builds a `Text`, joining neighbouring literals and dropping empty ones. */
export function text(...pieces: (string | Variable)[]): Text {
  const result: (string | Variable)[] = [];
  for (const piece of pieces) {
    if (typeof piece === "string" && typeof result.at(-1) === "string") result[result.length - 1] += piece;
    else if (piece !== "") result.push(piece);
  }
  return result;
}

/** Reads `${NAME}` and `${NAME:-default}`, or another syntax whose groups are the name and the default. */
export function parseText(source: string, reference: RegExp = REFERENCE): Text {
  if (reference === REFERENCE && !source.includes("${")) return source ? [source] : [];
  const pieces: (string | Variable)[] = [];
  let end = 0;
  for (const match of source.matchAll(reference)) {
    const [whole, env, fallback] = match;
    pieces.push(source.slice(end, match.index), fallback === undefined ? { env } : { env, default: fallback });
    end = match.index + whole.length;
  }
  return text(...pieces, source.slice(end));
}

/** The inverse of `parseText`, for any text whose literals do not look like references. */
export function formatText(value: Text): string {
  if (value.length === 1 && typeof value[0] === "string") return value[0];
  return value.map((piece) =>
    typeof piece === "string" ? piece : `\${${piece.env}${piece.default === undefined ? "" : `:-${piece.default}`}}`
  ).join("");
}

/** Puts each field that is not empty into `fields`, with its texts converted. Gives the first refusal. */
export function writeTexts<T extends string | Text>(
  server: Server,
  convert: (value: Text, field: Field) => T | Unsupported,
  fields: Partial<Record<string, unknown>>,
): Unsupported | undefined {
  let refusal: Unsupported | undefined;
  function one(value: Text, field: Field): unknown {
    const converted = convert(value, field);
    if (typeof converted === "object" && "unsupported" in converted) refusal ??= converted;
    return converted;
  }
  function each(texts: Record<string, Text>, field: Field): void {
    for (const name in texts) {
      ((fields[field] ??= { ...texts }) as Record<string, unknown>)[name] = one(texts[name], field);
    }
  }
  if (server.transport === "stdio") {
    fields.command = one(server.command, "command");
    if (server.args.length > 0) fields.args = server.args.map((value) => one(value, "args"));
    each(server.env, "env");
    if (server.cwd) fields.cwd = one(server.cwd, "cwd");
  } else {
    fields.url = one(server.url, "url");
    each(server.headers, "headers");
  }
  return refusal;
}

export function textsOf(server: Server): Text[] {
  if (server.transport !== "stdio") return [server.url].concat(Object.values(server.headers));
  return [server.command].concat(server.args, Object.values(server.env), server.cwd ? [server.cwd] : []);
}

export function variablesOf(server: Server): Variable[] {
  const variables: Variable[] = [];
  const collect = (piece: string | Variable): unknown => typeof piece === "string" || variables.push(piece);
  textsOf(server).forEach((value) => value.forEach(collect));
  return variables;
}
