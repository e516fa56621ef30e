// From a server as it is declared to what is run or reached.

import type { Launch } from "../../host/children.ts";
import type { Environment } from "../../host/environment.ts";
import type { UpstreamConfig } from "../../model/bridge.ts";
import { expandText, isWithheld, requireVariables, valueOf } from "../../model/expansion.ts";
import { isHarmless } from "../../model/harmless.ts";
import { mapValues } from "../../model/json.ts";
import { suspectsOf } from "../../model/secrets.ts";
import { formatText, type Server, type Text, variablesOf } from "../../model/server.ts";

export type Address = { transport: "http" | "sse"; url: string; headers: Record<string, string> };

/** A server with its variables filled in. A program's `env` holds only what is declared. */
export type Definition = Launch & { transport: "stdio" } | Address;

/** Throws a `Failure` that names the variables which are not set. */
export function define({ name, server }: UpstreamConfig, { vars, cwd }: Environment): Definition {
  requireVariables(vars, name, variablesOf(server));
  const fill = (text: Text): string => expandText(vars, name, text);
  if (server.transport !== "stdio") {
    return { transport: server.transport, url: fill(server.url), headers: mapValues(server.headers, fill) };
  }
  const { command, args, env } = server;
  const folder = server.cwd ? fill(server.cwd) : cwd;
  return { transport: "stdio", command: fill(command), args: args.map(fill), env: mapValues(env, fill), cwd: folder };
}

/** A program's whole environment: the bridge's with `own` on top, less the bridge's secrets. */
export function environmentFor({ vars }: Environment, own: Record<string, string>): Record<string, string> {
  const inherited = Object.entries(vars).filter(([name, value]) => value === "" || valueOf(vars, name));
  return Object.fromEntries([...inherited, ...Object.entries(own)].filter(([name]) => !isWithheld(name)));
}

/** The values in a server's declaration, and of the variables that it refers to, which may be credentials. */
export function secretsIn(server: Server, { vars }: Environment): string[] {
  const suspects = suspectsOf(server).filter(({ field }) => field !== "command" && field !== "cwd");
  const underSecretName = new Set(suspects.flatMap(({ value }) => value));
  const ofVariables = variablesOf(server).flatMap((variable) => {
    const value = valueOf(vars, variable.env) ?? variable.default ?? "";
    return server.transport !== "stdio" || underSecretName.has(variable) || !isHarmless(value, variable.env)
      ? [value]
      : [];
  });
  const literals = suspects.flatMap(({ field, prefix, value }) => {
    const written = formatText(value);
    return field === "url" ? secretsInAddress(written) : [written.slice(prefix.length)];
  });
  // A variable may hold a whole address, of which a server quotes only the key.
  return [...ofVariables, ...ofVariables.flatMap(secretsInAddress), ...literals].filter((one) => !one.includes("${"));
}

function secretsInAddress(address: string): string[] {
  const url = URL.parse(address);
  if (!url) return [];
  const parts = [["", url.username], ...url.pathname.split("/").map((part) => ["", part]), ...url.searchParams];
  return [url.password, ...parts.filter(([name, value]) => !isHarmless(value, name)).map(([, value]) => value)];
}

/** Whether `allowTools` and `denyTools` let a tool through. */
export function toolFilter({ allowTools, denyTools }: UpstreamConfig): (name: unknown) => boolean {
  if (!allowTools && !denyTools) return () => true;
  const compile = (pattern: string): RegExp => new RegExp(`^${pattern.split("*").map(RegExp.escape).join(".*")}$`, "s");
  const [allowed, denied] = [(allowTools ?? ["*"]).map(compile), (denyTools ?? []).map(compile)];
  return (name) =>
    typeof name === "string" && allowed.some((one) => one.test(name)) && !denied.some((one) => one.test(name));
}
